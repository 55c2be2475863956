import { boardOf, checkTopology, type Tile } from "@casement/topology";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api } from "../../../api/index.ts";

const RETRY_MS = 2000;

/** The tiles of a version. The draft may have others. */
export function useDeployedBoard(id: string, version: number): UseQueryResult<Tile[]> {
  return useQuery({
    queryKey: ["board", id, version],
    async queryFn() {
      const { topology } = await api.versions.get.query({ id, version });
      const { plan } = checkTopology(topology);
      if (!plan) throw new Error(`Version ${version} can't be read by this page. Load the page again.`);
      return boardOf(topology, plan);
    },
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
    // Nobody stands at a wall to try again.
    refetchInterval: ({ state }) => (state.data ? false : RETRY_MS),
  });
}
