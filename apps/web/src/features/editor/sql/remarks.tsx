import type { SqlProblem } from "@casement/sql";
import type { ReactNode } from "react";
import { MessageText } from "../../../shared/problems/message-text.tsx";
import { Notice } from "../../../widgets/index.ts";
import type { Need } from "./needs.ts";

interface RemarksProps {
  failure?: string;
  problems: readonly SqlProblem[];
  needs: readonly Need[];
  onGo(position: number): void;
}

/** What is wrong with the SQL, and then what is left to do on the canvas. */
export function Remarks({ failure, problems, needs, onGo }: RemarksProps): ReactNode {
  return (
    <section className="sql-remarks" aria-label="Problems">
      {failure && <Notice tone="error">{failure}</Notice>}
      {problems.map(({ severity, from, line, column, message, remedy }) => (
        <Notice key={`${from} ${message}`} tone={severity}>
          <button type="button" className="link" onClick={() => onGo(from)}>
            Line {line}, column {column}
          </button>
          : <MessageText text={`${message} ${remedy}`} />
        </Notice>
      ))}
      {needs.map(({ node, message, remedy }) => (
        <Notice key={`${node} ${message}`}>
          {message} {remedy}
        </Notice>
      ))}
    </section>
  );
}
