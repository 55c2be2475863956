import { type ReactNode, useId } from "react";

interface FieldProps {
  label: string;
  help?: ReactNode;
  /** Takes the id that ties the control to its label. */
  children: (id: string) => ReactNode;
}

export function Field({ label, help, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      {children(id)}
      {help && <p className="field-help">{help}</p>}
    </div>
  );
}
