import { type ReactNode, useEffect } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import { LiveBoard } from "../features/inspector/board/live-board.tsx";
import { useWatched } from "../features/inspector/board/use-watched.ts";
import { boardPath, topologyPath } from "../shared/paths.ts";
import { Pending } from "../widgets/index.ts";
import { DeadEnd, Page, usePageTitle } from "./shell/page.tsx";

export function BoardPage({ id }: { id: string }): ReactNode {
  const [search] = useSearchParams();
  const { status, ...watch } = useWatched(id);
  if (status === null) {
    return (
      <DeadEnd title="This topology hasn't been deployed">
        Its board appears here once it has.{" "}
        <Link href={topologyPath(id)} className="link">
          Open the topology
        </Link>
      </DeadEnd>
    );
  }
  if (!status) {
    if (watch.error) return <DeadEnd title="This board can't be opened">{watch.error}</DeadEnd>;
    return (
      <Page title="Board">
        <Pending error={null} />
      </Page>
    );
  }
  const isWall = search.has("wall");
  const board = <LiveBoard id={id} watched={{ status, ...watch }} isWall={isWall} />;
  const title = `${status.name} · Board`;
  return isWall ? (
    <Wall id={id} title={title}>
      {board}
    </Wall>
  ) : (
    <Page title={title} whileOffline={null}>
      {board}
    </Page>
  );
}

/** A page with no frame. Escape brings the frame back. */
function Wall({ id, title, children }: { id: string; title: string; children: ReactNode }): ReactNode {
  const [, navigate] = useLocation();
  usePageTitle(title);
  useEffect(() => {
    const leave = ({ key }: KeyboardEvent): unknown => key === "Escape" && navigate(boardPath(id));
    addEventListener("keydown", leave);
    return () => removeEventListener("keydown", leave);
  }, [id, navigate]);
  return <main>{children}</main>;
}
