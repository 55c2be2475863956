import type { TextRange } from "@casement/sql";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** The innermost clause at the cursor that has nodes, and those nodes. */
export function clauseAt(
  origins: ReadonlyMap<string, TextRange[]>,
  cursor: number,
): { nodes: string[]; ranges: TextRange[] } {
  const around = [...origins].flatMap(([node, ranges]) =>
    ranges.filter(({ from, to }) => from <= cursor && cursor <= to).map((range) => ({ node, range })),
  );
  const lengthOf = ({ range }: { range: TextRange }) => range.to - range.from;
  const shortest = Math.min(...around.map(lengthOf));
  const innermost = around.filter((each) => lengthOf(each) === shortest);
  return {
    nodes: innermost.map(({ node }) => node),
    ranges: innermost.slice(0, 1).map(({ range }) => range),
  };
}

export const lightClauses = StateEffect.define<readonly TextRange[]>();

const mark = Decoration.mark({ class: "sql-clause" });

export const litClauses = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, changes }) {
    const ranges = effects.findLast((effect) => effect.is(lightClauses))?.value;
    return ranges
      ? Decoration.set(
          ranges.map(({ from, to }) => mark.range(from, to)),
          true,
        )
      : lit.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
