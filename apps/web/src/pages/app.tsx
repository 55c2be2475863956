import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { Route, Switch } from "wouter";
import { queryClient, useOnline } from "../api/index.ts";
import { loadSession, useSession } from "../api/session.ts";
import { nodeViews } from "../nodes/index.ts";
import { NodeViewsContext } from "../shared/nodes/node-view.ts";
import { boardPath, topologyPath } from "../shared/paths.ts";
import { EmptyState, errorMessage, Toasts } from "../widgets/index.ts";
import { AccessPage } from "./access-page.tsx";
import { AuditPage } from "./audit-page.tsx";
import { BoardPage } from "./board-page.tsx";
import { ConnectionsPage } from "./connections-page.tsx";
import { DeploymentsPage } from "./deployments-page.tsx";
import { EditorPage } from "./editor/editor-page.tsx";
import { HomePage } from "./home-page.tsx";
import { Boundary } from "./shell/boundary.tsx";
import { DeadEnd } from "./shell/page.tsx";
import { SignInPage } from "./sign-in-page.tsx";

function Pages(): ReactNode {
  const session = useSession();
  const online = useOnline();
  const { error } = useQuery({
    queryKey: ["session"],
    queryFn: () => loadSession().then(() => null),
    // A socket that is refused looks like one that is down, and the cause may be that the session has ended.
    refetchInterval: session && online ? false : 2000,
  });
  if (!session) return error && <EmptyState title="Waiting for the runner">{errorMessage(error)}</EmptyState>;
  if (!session.user) return <SignInPage />;
  return (
    <Switch>
      <Route path="/" component={HomePage} />
      <Route path="/deployments" component={DeploymentsPage} />
      <Route path="/connections" component={ConnectionsPage} />
      <Route path="/audit" component={AuditPage} />
      <Route path="/access" component={AccessPage} />
      <Route<{ id: string }> path={topologyPath(":id")}>{({ id }) => <EditorPage key={id} id={id} />}</Route>
      <Route<{ id: string }> path={boardPath(":id")}>{({ id }) => <BoardPage key={id} id={id} />}</Route>
      <Route>
        <DeadEnd title="There is no such page">Check the address, or pick a topology from the list.</DeadEnd>
      </Route>
    </Switch>
  );
}

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400}>
        <Boundary name="page">
          <NodeViewsContext value={nodeViews}>
            <Pages />
          </NodeViewsContext>
        </Boundary>
        <Toasts />
      </Tooltip.Provider>
    </QueryClientProvider>
  );
}
