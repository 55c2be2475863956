export function topologyPath(id: string): string {
  return `/topologies/${id}`;
}

export function boardPath(id: string, { wall = false } = {}): string {
  return `${topologyPath(id)}/board${wall ? "?wall" : ""}`;
}
