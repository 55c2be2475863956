import type { Topology, TopologyChange } from "@casement/topology";
import { isUrl, withoutSecrets } from "../../control/store/secret-urls.ts";
import { asWritten, type Version } from "../../control/store/versions.ts";
import { hasRole, type User } from "./roles.ts";

/** A draft as this user may see it. A URL may hold a token, so a viewer gets only its origin. */
export function shownTo<Holder extends { topology: Topology }>(user: User, holder: Holder): Holder {
  return hasRole(user, "editor") ? holder : { ...holder, topology: withoutSecrets(holder.topology) };
}

export function versionShownTo(user: User, version: Version): Version {
  const { replacedDefaults } = version;
  if (hasRole(user, "editor") || !replacedDefaults) return shownTo(user, version);
  const defaults = Object.entries(withoutSecrets(asWritten(version)).parameters ?? {});
  const shown = defaults.filter(([name]) => Object.hasOwn(replacedDefaults, name));
  return { ...shownTo(user, version), replacedDefaults: Object.fromEntries(shown) };
}

/** A viewer learns that a URL or a parameter has changed, but not from what to what. */
export function changesShownTo(user: User, changes: TopologyChange[]): TopologyChange[] {
  if (hasRole(user, "editor")) return changes;
  return changes.map((change) => {
    const { kind, node, field = "", before = null, after = null } = change;
    if (node === undefined)
      return field.startsWith("parameters.") ? { kind, field, description: `${field} changed` } : change;
    if (!(isUrl(field, before) || isUrl(field, after))) return change;
    return { kind, node, field, description: `${node}: ${field} changed` };
  });
}
