import type { Selection } from "@casement/runner/api";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Pencil, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/index.ts";
import { useEditor } from "../../../model/context.ts";
import { Button, errorMessage, IconButton, Pending } from "../../../widgets/index.ts";
import { formatTime } from "../../../widgets/text/time.ts";
import { LetterText, SHOWN_LENGTH } from "./letter-text.tsx";
import type { Drafting } from "./use-draft.ts";
import { type Letter, placeOf, whyDropped } from "./words.ts";

const PAGE = 50;

function LetterRow({
  letter,
  drafting,
  readOnly,
}: {
  letter: Letter;
  drafting: Drafting;
  readOnly: boolean;
}): ReactNode {
  const { id, at, key, original } = letter;
  const { draft, change, textOf } = drafting;
  const isEdited = draft.texts.has(id);
  const setText = (text: string | null): void => {
    const texts = new Map(draft.texts);
    if (text === null) texts.delete(id);
    else texts.set(id, text);
    change({ texts });
  };
  const tick = (): void => {
    const ticked = new Set(draft.ticked);
    if (!ticked.delete(id)) ticked.add(id);
    change({ ticked });
  };
  const facts = [
    placeOf(letter),
    key !== null && `key ${key}`,
    `dropped ${formatTime(at - (at % 1000), "UTC")} UTC`,
  ];
  return (
    <li className="letter">
      <input
        type="checkbox"
        aria-label={`Select letter ${id}`}
        checked={draft.ticked.has(id)}
        onChange={tick}
      />
      <div className="grow">
        {isEdited ? (
          <textarea
            className="input mono"
            aria-label={`Text of letter ${id}`}
            spellCheck={false}
            value={textOf(letter)}
            onChange={(event) => setText(event.target.value)}
          />
        ) : (
          <LetterText letter={letter} mended={textOf(letter)} />
        )}
        <p className="muted small" title={whyDropped(letter)}>
          {facts.filter(Boolean).join(" · ")}
        </p>
        {original !== undefined && (
          <p className="muted small">
            Before it was mended: <code>{original.slice(0, SHOWN_LENGTH)}</code>
          </p>
        )}
      </div>
      {!readOnly && (
        <IconButton
          icon={isEdited ? Undo2 : Pencil}
          label={isEdited ? `Undo the edit of letter ${id}` : `Edit letter ${id}`}
          onClick={() => setText(isEdited ? null : textOf(letter))}
        />
      )}
    </li>
  );
}

interface LetterTableProps {
  query: Selection;
  /** Changes when letters have come or gone. */
  revision: unknown;
  drafting: Drafting;
  readOnly: boolean;
}

export function LetterTable({ query, revision, drafting, readOnly }: LetterTableProps): ReactNode {
  const id = useEditor((state) => state.topologyId);
  /** The `after` of each page up to the one that is shown. */
  const [pages, setPages] = useState([0]);
  const after = pages.at(-1);
  const { data, error } = useQuery({
    queryKey: ["letters", id, query, after, revision],
    queryFn: () => api.letters.list.query({ id, query: { ...query, after, limit: PAGE } }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!data) return <Pending error={error && errorMessage(error)} />;
  const { letters, next } = data;
  return (
    <ul className="letters" aria-label="Letters">
      {letters.map((letter) => (
        <LetterRow key={letter.id} letter={letter} drafting={drafting} readOnly={readOnly} />
      ))}
      {letters.length === 0 && <li className="letter muted">No letter has this in its text or its key.</li>}
      {(pages.length > 1 || next !== null) && (
        <li className="letter">
          <Button size="small" disabled={pages.length === 1} onClick={() => setPages(pages.slice(0, -1))}>
            Earlier
          </Button>
          <Button size="small" disabled={next === null} onClick={() => setPages([...pages, next ?? 0])}>
            Later
          </Button>
        </li>
      )}
    </ul>
  );
}
