import { limits } from "@casement/topology";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../../api/index.ts";
import { useEditor, useModel } from "../../model/context.ts";
import { renameTopology } from "../../model/editor/actions.ts";
import { toast } from "../../widgets/index.ts";
import { usePageTitle } from "../shell/page.tsx";

function sayTaken(wanted: string): void {
  toast(`There is already a topology named "${wanted}", so this one keeps its name.`, "warning");
}

/** A name applies as it is typed, unless another topology has it: commands find a topology by its name. */
export function TopologyName(): ReactNode {
  const { editor } = useModel();
  const id = useEditor((state) => state.topologyId);
  const name = useEditor((state) => state.topology.name);
  const readOnly = useEditor((state) => state.readOnly);
  /** The name when the box got the focus. */
  const [before, setBefore] = useState<string | null>(null);
  const [refused, setRefused] = useState<string | null>(null);
  const { data: topologies, refetch } = useQuery({
    queryKey: ["topologies"],
    queryFn: () => api.topologies.list.query(),
    enabled: before !== null,
  });
  usePageTitle(name || "Untitled");

  const text = refused ?? name;
  const isTaken = (wanted: string, known = topologies): boolean =>
    before !== null &&
    wanted !== before &&
    (known ?? []).some((other) => other.id !== id && other.name === wanted.trim());

  function change(wanted: string): void {
    setRefused(isTaken(wanted) ? wanted : null);
    if (!isTaken(wanted)) renameTopology(editor, wanted);
  }

  /** A name can be entered before the list of names has come, or after a colleague has taken it. */
  async function checkAgain(kept: string, wanted: string): Promise<void> {
    const { data } = await refetch();
    if (!isTaken(wanted, data) || editor.getState().topology.name !== wanted) return;
    sayTaken(wanted);
    renameTopology(editor, kept);
    setBefore((present) => present && kept);
  }

  /** Gives the name that holds from now on. */
  function settle(): string {
    const wanted = text.trim() || "Untitled";
    const settled = before !== null && isTaken(wanted) ? before : wanted;
    if (settled !== wanted) sayTaken(wanted);
    if (settled !== name) renameTopology(editor, settled);
    if (before !== null && settled !== before) void checkAgain(before, settled);
    setRefused(null);
    return settled;
  }

  return (
    <input
      className="input title-input"
      aria-label="Name of the topology"
      aria-invalid={isTaken(text)}
      placeholder="Untitled"
      maxLength={limits.nameLength}
      value={text}
      readOnly={readOnly}
      onFocus={() => setBefore(name)}
      onChange={(event) => change(event.target.value)}
      onBlur={() => {
        if (text !== before) settle();
        setBefore(null);
      }}
      onKeyDown={(event) => event.key === "Enter" && setBefore(settle())}
    />
  );
}
