import { describeOwnershipChange, type Ownership, ownershipOf, withOwnership } from "@casement/topology";
import type { Actor, AuditLog } from "../store/audit-log.ts";
import type { Store } from "../store/store.ts";

/** Sets a draft's owner or tags, and leaves the rest of it and its deployment alone. */
export function setOwnership(
  { store, audit }: { store: Store; audit: AuditLog },
  id: string,
  change: Partial<Ownership>,
  actor: Actor,
): void {
  const { topology, revision } = store.topologies.get(id);
  const changed = withOwnership(topology, change);
  const detail = describeOwnershipChange(ownershipOf(topology), ownershipOf(changed)).join(" ");
  if (detail === "") return;
  store.topologies.save(id, changed, revision);
  audit.record(actor, { action: "ownership", target: topology.name, topology: id, detail });
}
