import type { KnownRelation } from "@casement/sql";
import type { ReactNode } from "react";
import { quoteName } from "./sql-language.ts";

interface TableListProps {
  relations: readonly KnownRelation[];
  onInsert(name: string): void;
}

/** The canvas' outputs as tables. A click writes a name at the cursor. */
export function TableList({ relations, onInsert }: TableListProps): ReactNode {
  return (
    <ul className="sql-tables" aria-label="Tables on the canvas">
      {relations.map(({ name, columns }) => (
        <li key={name}>
          <button type="button" onClick={() => onInsert(quoteName(name))}>
            <strong>{name}</strong>
          </button>
          {columns.map((column) => (
            <button
              key={column.name}
              type="button"
              title={column.type}
              onClick={() => onInsert(quoteName(column.name))}
            >
              {column.name}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}
