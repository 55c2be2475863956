import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from "react";

export interface Suggestion {
  value: string;
  detail?: string;
}

interface ComboboxProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: string;
  suggestions: readonly Suggestion[];
  onChange: (value: string) => void;
}

/** A cluster can have thousands of topics. Typing narrows them down. */
const mostShown = 100;

/** A text box with a list to pick from. Any text can be typed. */
export function Combobox({ value, suggestions, onChange, ...input }: ComboboxProps): ReactNode {
  const listId = useId();
  /** Null while the list is closed. A click opens it whole, whatever the box holds. */
  const [search, setSearch] = useState<string | null>(null);
  const [active, setActive] = useState(-1);
  const shown = suggestions
    .filter((suggestion) => search !== null && suggestion.value.toLowerCase().includes(search.toLowerCase()))
    .slice(0, mostShown);
  const open = shown.length > 0;

  function list(text: string | null): void {
    setSearch(text);
    setActive(-1);
  }

  function pick(suggestion: Suggestion | undefined): void {
    if (suggestion) onChange(suggestion.value);
    list(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = open ? ((active < 0 && step < 0 ? 0 : active) + step + shown.length) % shown.length : 0;
      setSearch(open ? search : "");
      setActive(next);
      document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && open) pick(shown[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Popover.Root open={open}>
      <Popover.Anchor className="select combobox">
        <input
          className="input"
          role="combobox"
          aria-expanded={open}
          aria-controls={open ? listId : undefined}
          aria-autocomplete="list"
          aria-activedescendant={shown[active] && `${listId}-${active}`}
          autoComplete="off"
          spellCheck={false}
          value={value}
          onChange={(event) => {
            onChange(event.target.value);
            list(event.target.value);
          }}
          onClick={() => list("")}
          onBlur={() => list(null)}
          onKeyDown={onKeyDown}
          {...input}
        />
        <ChevronDown aria-hidden />
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          id={listId}
          className="popover combobox-list"
          role="listbox"
          aria-label="Suggestions"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          // The focus stays in the box throughout.
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
          onEscapeKeyDown={(event) => {
            event.preventDefault();
            list(null);
          }}
        >
          {shown.map((suggestion, index) => (
            <button
              key={suggestion.value}
              id={`${listId}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              className="menu-item"
              aria-selected={index === active}
              onPointerMove={() => setActive(index)}
              onClick={() => pick(suggestion)}
            >
              <span className="grow truncate">{suggestion.value}</span>
              <span className="field-help">{suggestion.detail}</span>
            </button>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
