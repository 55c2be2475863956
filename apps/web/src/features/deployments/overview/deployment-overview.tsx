import { Rocket } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useAllDeployments } from "../../../api/deployments.ts";
import { OwnershipChips, SearchBox } from "../../../shared/ownership.tsx";
import { matchesSearch } from "../../../shared/search.ts";
import {
  EmptyState,
  errorMessage,
  formatCount,
  Notice,
  PageHeading,
  plural,
} from "../../../widgets/index.ts";
import { DeploymentRows } from "./deployment-rows.tsx";
import { concernsOf } from "./health.ts";
import "./deployments.css";

const FIGURES = ["Read", "Written", "Dropped", "Lag", "Open windows", "Memory", "Checkpoint"];

export function DeploymentOverview(): ReactNode {
  const { data, error } = useAllDeployments();
  const [search, setSearch] = useState("");
  // By name alone, so that no row moves from under the pointer when a state changes.
  const deployments = (data ?? [])
    .map((status) => ({ status, concerns: concernsOf(status, Date.now()) }))
    .sort((a, b) => a.status.name.localeCompare(b.status.name));
  const matches = deployments.filter(({ status }) => matchesSearch(status, search));
  const troubled = deployments.filter(({ concerns }) => concerns.length > 0).length;
  const verdict =
    troubled === 0 ? "None needs" : `${formatCount(troubled)} ${troubled === 1 ? "needs" : "need"}`;

  return (
    <>
      <PageHeading
        title="Deployments"
        description={
          deployments.length === 0
            ? "Everything that this runner has deployed, with its health."
            : `${plural(deployments.length, "deployment")} on this runner. ${verdict} attention.`
        }
      >
        {deployments.length > 0 && (
          <SearchBox label="Search deployments" search={search} onSearch={setSearch} />
        )}
      </PageHeading>
      {error && <Notice tone="error">{errorMessage(error)}</Notice>}
      {data && (
        <div className="panel">
          {deployments.length === 0 ? (
            <EmptyState
              icon={Rocket}
              title="Nothing is deployed"
              action={
                <Link href="/" className="button">
                  Go to the topologies
                </Link>
              }
            >
              Open a topology or a template, and press Deploy.
            </EmptyState>
          ) : matches.length === 0 ? (
            <EmptyState title="No deployment matches">Try fewer words.</EmptyState>
          ) : (
            <table className="table deployment-list" aria-label="Deployments">
              <thead>
                <tr>
                  <th>Name</th>
                  <th>State</th>
                  {FIGURES.map((name) => (
                    <th key={name} className="numeric">
                      {name}
                    </th>
                  ))}
                  <th>
                    <span className="visually-hidden">Actions</span>
                  </th>
                </tr>
              </thead>
              {matches.map((deployment) => (
                <DeploymentRows key={deployment.status.id} {...deployment}>
                  <OwnershipChips {...deployment.status} search={search} onSearch={setSearch} />
                </DeploymentRows>
              ))}
            </table>
          )}
        </div>
      )}
    </>
  );
}
