import { presets } from "@casement/topology";
import type { ComponentProps } from "react";
import { useModel } from "../../../model/context.ts";
import { showSql } from "../../../model/view.ts";
import { isSqlFile } from "../../../shared/topology-actions.ts";
import { toast } from "../../../widgets/index.ts";
import { usePlacing } from "./placing.ts";

const fileSource = presets.find(({ type, config }) => type === "source" && config.connector === "file");

/** Each data file that is let go on the canvas becomes a source. A file of SQL opens in "From SQL". */
export function useFileDrop(): Pick<ComponentProps<"section">, "onDragOver" | "onDrop"> {
  const { editor, view, uploads } = useModel();
  const { drop, addNext } = usePlacing();
  return {
    onDragOver(event) {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    },
    onDrop(event) {
      event.preventDefault();
      const [file, ...others] = event.dataTransfer.files;
      if (!file || !fileSource || editor.getState().readOnly) return;
      if (isSqlFile(file)) return showSql(view, file);
      if (file.name.endsWith(".component.json")) {
        toast(`${file.name} is a component's file. Import it under Library in the palette.`, "warning");
        return;
      }
      const id = drop(fileSource, { x: event.clientX, y: event.clientY });
      if (id === undefined) return;
      void uploads.upload(id, file);
      for (const other of others) void uploads.upload(addNext(fileSource), other);
    },
  };
}
