import type { ConnectionInput, SecretInput } from "@casement/runner/api";
import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "../widgets/index.ts";
import { SecretField, TextField } from "./fields.tsx";

type Http = Extract<ConnectionInput, { kind: "http" }>;

/** A row keeps its id while its name is typed. */
interface HeaderRow {
  id: number;
  name: string;
  secret: SecretInput;
}

/** HTTP takes header names in any letter case as the same. */
function repeatFault(row: HeaderRow, rows: HeaderRow[]): string | undefined {
  const first = rows.find(({ name }) => name.toLowerCase() === row.name.toLowerCase());
  return row.name && first !== row ? "Another header has this name. Rename or remove one." : undefined;
}

export function HttpFields({
  connection,
  onChange,
}: {
  connection: Http;
  onChange: (connection: Http) => void;
}): ReactNode {
  const [rows, setRows] = useState(() =>
    Object.entries(connection.headers).map(([name, secret], id): HeaderRow => ({ id, name, secret })),
  );

  function changeRows(changed: HeaderRow[]): void {
    setRows(changed);
    onChange({
      ...connection,
      headers: Object.fromEntries(changed.map(({ name, secret }) => [name, secret])),
    });
  }

  const changeRow = (row: HeaderRow): void =>
    changeRows(rows.map((each) => (each.id === row.id ? row : each)));
  const addRow = (): void => changeRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, name: "", secret: "" }]);
  return (
    <>
      <TextField
        label="Origin"
        help="The headers are sent only to this scheme, host and port."
        required
        placeholder="https://api.example.com"
        value={connection.origin}
        onChange={(origin) => onChange({ ...connection, origin })}
      />
      {rows.map((row) => (
        <div key={row.id} className="header-row">
          <TextField
            label="Header"
            required
            fault={repeatFault(row, rows)}
            value={row.name}
            onChange={(name) => changeRow({ ...row, name })}
          />
          <SecretField
            label="Value"
            required
            value={row.secret}
            onChange={(secret) => changeRow({ ...row, secret })}
          />
          <IconButton
            icon={X}
            label="Remove this header"
            onClick={() => changeRows(rows.filter((each) => each !== row))}
          />
        </div>
      ))}
      <div>
        <Button size="small" icon={Plus} onClick={addRow}>
          Add a header
        </Button>
      </div>
    </>
  );
}
