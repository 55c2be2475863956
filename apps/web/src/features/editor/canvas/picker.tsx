import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { type CSSProperties, Fragment, type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { useLibrary } from "../../../api/library.ts";
import { useModel, useView } from "../../../model/context.ts";
import { nameOf } from "../../../model/document/names.ts";
import type { Editor } from "../../../model/editor/store.ts";
import type { PickerRequest } from "../../../model/view.ts";
import { ComponentIcon, NodeIcon } from "../../../shared/nodes/node-icon.tsx";
import { canvasBounds } from "./elements.ts";
import { type Entry, entriesFor, matching } from "./picker-entries.ts";
import { usePlacing } from "./placing.ts";

const size = { width: 400, height: 440 };

function placeOf(request: PickerRequest): CSSProperties {
  const view = canvasBounds();
  const at = (request.purpose === "add" && request.at) || { x: view.left + 16, y: view.top + 8 };
  return {
    width: size.width,
    maxHeight: size.height,
    left: Math.min(at.x, innerWidth - size.width - 8),
    top: Math.min(at.y, innerHeight - size.height - 8),
  };
}

function titleOf(editor: Editor, request: PickerRequest): string {
  return request.purpose === "connect"
    ? `Connect ${nameOf(editor.getState().topology, request.from)} to…`
    : "Add a node";
}

function SearchBox({ request }: { request: PickerRequest }): ReactNode {
  const { editor, view } = useModel();
  const placing = usePlacing();
  const library = useLibrary();
  const [entries] = useState(() => entriesFor(editor, request, placing, library));
  const [opener] = useState(() => document.activeElement);
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const chosen = useRef(false);
  const shown = matching(entries, search);
  const title = titleOf(editor, request);
  const close = (): void => view.setState({ picker: null });

  function choose(entry: Entry | undefined): void {
    if (!entry) return;
    chosen.current = true;
    close();
    entry.choose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = (active + step + shown.length) % Math.max(1, shown.length);
      setActive(next);
      document.getElementById(`picker-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") choose(shown[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog.Root open modal={false} onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Content
          className="popover picker"
          style={placeOf(request)}
          aria-describedby={undefined}
          onCloseAutoFocus={() => !chosen.current && opener instanceof HTMLElement && opener.focus()}
        >
          <Dialog.Title className="visually-hidden">{title}</Dialog.Title>
          <div className="picker-search row">
            <Search aria-hidden />
            <input
              className="grow"
              role="combobox"
              aria-label={title}
              aria-expanded
              aria-controls="picker-list"
              aria-activedescendant={shown[active] && `picker-${active}`}
              placeholder={title}
              value={search}
              onChange={(event) => {
                setSearch(event.target.value);
                setActive(0);
              }}
              onKeyDown={onKeyDown}
            />
          </div>
          <div id="picker-list" className="picker-list" role="listbox" aria-label="Matches">
            {shown.map((entry, index) => (
              <Fragment key={entry.id}>
                {search === "" && entry.group !== shown[index - 1]?.group && (
                  <div className="eyebrow picker-group" aria-hidden>
                    {entry.group}
                  </div>
                )}
                <button
                  id={`picker-${index}`}
                  type="button"
                  role="option"
                  tabIndex={-1}
                  className="menu-item"
                  aria-selected={index === active}
                  onPointerMove={() => setActive(index)}
                  onClick={() => choose(entry)}
                >
                  {entry.type === "component" ? <ComponentIcon /> : <NodeIcon type={entry.type} />}
                  <span className="grow">
                    <span className="truncate">{entry.label}</span>
                    <span className="truncate field-help" title={entry.help}>
                      {entry.help}
                    </span>
                  </span>
                </button>
              </Fragment>
            ))}
          </div>
          {shown.length === 0 && (
            <p className="picker-empty muted">
              {entries.length > 0
                ? "Nothing matches. Try fewer words."
                : "No node can take its records. Add one first."}
            </p>
          )}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** The search box that adds a node, or connects one. */
export function Picker(): ReactNode {
  const request = useView((view) => view.picker);
  return request && <SearchBox request={request} />;
}
