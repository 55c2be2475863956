import { stringifyJson } from "@casement/topology";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor } from "../editor/index.ts";
import { useSubject } from "../inspector/subject.ts";
import { useZone } from "../inspector/zone.ts";
import { Button, download, Menu, MenuItem, toastError } from "../widgets/index.ts";

export function DownloadRows({ node }: { node: string }): ReactNode {
  const subject = useSubject();
  const zone = useZone();
  const topologyId = useEditor((state) => state.topologyId);

  async function fromPreview(): Promise<void> {
    const { kept } = await subject.inspect({ type: "rows", node, limit: 1 });
    const { rows } = await subject.inspect({ type: "rows", node, offset: 0, limit: kept });
    download(
      `${node}.preview.jsonl`,
      rows.map((row) => `${stringifyJson(row)}\n`).join(""),
      "application/jsonl",
    );
  }

  function fromRunner(format: "csv" | "jsonl"): void {
    const query = new URLSearchParams({ format, ...(format === "csv" && { zone }) });
    const link = document.createElement("a");
    link.href = `/api/v1/deployments/${topologyId}/tables/${encodeURIComponent(node)}?${query}`;
    link.download = "";
    link.click();
  }

  return (
    <Menu
      trigger={
        <Button variant="ghost" size="small" icon={Download}>
          Download
        </Button>
      }
    >
      {subject.mode === "live" ? (
        <>
          <MenuItem onSelect={() => fromRunner("csv")}>CSV</MenuItem>
          <MenuItem onSelect={() => fromRunner("jsonl")}>JSON Lines</MenuItem>
        </>
      ) : (
        <MenuItem onSelect={() => fromPreview().catch(toastError)}>JSON Lines</MenuItem>
      )}
    </Menu>
  );
}
