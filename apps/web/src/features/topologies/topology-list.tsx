import type { DeploymentStatus, TopologySummary } from "@casement/runner/api";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useAllDeployments } from "../../api/deployments.ts";
import { DeploymentBadge } from "../../shared/deployment-badge.tsx";
import { OwnershipChips, SearchBox } from "../../shared/ownership.tsx";
import { topologyPath } from "../../shared/paths.ts";
import { matchesSearch } from "../../shared/search.ts";
import { Ago, Button, EmptyState, plural } from "../../widgets/index.ts";
import { TopologyMenu } from "./topology-menu.tsx";

/** More rows than this would push the templates off the first screen. */
const rowsAtFirst = 6;

interface RowProps {
  topology: TopologySummary;
  status?: DeploymentStatus;
  /** Its owner and tags. */
  children: ReactNode;
}

function Row({ topology, status, children }: RowProps): ReactNode {
  return (
    <tr>
      <td>
        <Link href={topologyPath(topology.id)} className="truncate">
          {topology.name || "Untitled"}
        </Link>
        <p className="muted small truncate">{topology.description || plural(topology.nodeCount, "node")}</p>
        {children}
      </td>
      <td>
        {status ? (
          <DeploymentBadge state={status.state} version={status.version.number} />
        ) : (
          <span className="muted">Not deployed</span>
        )}
      </td>
      <td className="muted">
        <Ago time={topology.updatedAt} />
      </td>
      <td>
        <TopologyMenu topology={topology} />
      </td>
    </tr>
  );
}

export function TopologyList({ topologies }: { topologies: TopologySummary[] }): ReactNode {
  const [search, setSearch] = useState("");
  const [showAll, setShowAll] = useState(false);
  const { data: statuses } = useAllDeployments();
  const matches = topologies.filter((topology) => matchesSearch(topology, search));
  const shown = showAll ? matches : matches.slice(0, rowsAtFirst);
  return (
    <section className="home-section" aria-label="Saved topologies">
      <div className="row">
        <h2 className="grow">Saved</h2>
        <SearchBox label="Search topologies" search={search} onSearch={setSearch} />
      </div>
      <div className="panel">
        {shown.length === 0 ? (
          <EmptyState title="No topology matches">Try fewer words.</EmptyState>
        ) : (
          <table className="table topology-list">
            <thead>
              <tr>
                <th>Name</th>
                <th>Deployment</th>
                <th>Edited</th>
                <th>
                  <span className="visually-hidden">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {shown.map((topology) => (
                <Row
                  key={topology.id}
                  topology={topology}
                  status={statuses?.find(({ id }) => id === topology.id)}
                >
                  <OwnershipChips {...topology} search={search} onSearch={setSearch} />
                </Row>
              ))}
            </tbody>
          </table>
        )}
      </div>
      {shown.length < matches.length && (
        <Button variant="ghost" onClick={() => setShowAll(true)}>
          Show all {matches.length}
        </Button>
      )}
    </section>
  );
}
