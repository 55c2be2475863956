import { ChevronDown } from "lucide-react";
import { RadioGroup } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
}

interface ChoiceProps<Value extends string> {
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

type SelectProps<Value extends string> = ChoiceProps<Value> &
  Omit<ComponentProps<"select">, "value" | "onChange">;

export function Select<Value extends string>({
  options,
  onChange,
  className = "",
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <span className={`select ${className}`}>
      <select className="input" onChange={(event) => onChange(event.target.value as Value)} {...rest}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}

/** A few choices, all in view. */
export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<Value> & { label: string }): ReactNode {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
    >
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
