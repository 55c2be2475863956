import type { ComponentSummary } from "@casement/runner/api";
import type { Component } from "@casement/topology";
import { useQuery } from "@tanstack/react-query";
import { api, queryClient } from "./client.ts";

const queryKey = ["components"];
const none: Component[] = [];

/** A version never changes, so it is fetched once. A name that was deleted and saved again has another time. */
export function fetchComponent({ name, version, savedAt }: ComponentSummary): Promise<Component> {
  return queryClient.fetchQuery({
    queryKey: ["component", name, version, savedAt],
    queryFn: () => api.components.get.query({ name, version }),
    staleTime: Infinity,
  });
}

/** The latest version of each component in the runner's library. */
export function useLibrary(): Component[] {
  const { data } = useQuery({
    queryKey,
    queryFn: async () => Promise.all((await api.components.list.query()).map(fetchComponent)),
    // Every card asks, and a colleague may save a version at any time.
    staleTime: 2000,
    refetchInterval: 20_000,
  });
  return data ?? none;
}

/** Runs a change to the library, and then reads the library anew, also if the change was refused. */
export function changingLibrary<Result>(change: Promise<Result>): Promise<Result> {
  return change.finally(() => queryClient.invalidateQueries({ queryKey }));
}
