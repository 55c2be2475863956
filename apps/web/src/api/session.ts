import type { Session } from "@casement/runner/api";
import { create } from "zustand";

/** Null until the runner has said who this browser is. */
export const useSession = create<Session | null>(() => null);

async function callSession(method: string, body?: object): Promise<void> {
  const response = await fetch("/api/session", {
    method,
    ...(body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) }),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  useSession.setState(reply, true);
}

export function loadSession(): Promise<void> {
  return callSession("GET");
}

/** Keeps the session that it has if the runner can't be asked. */
export function refreshSession(): Promise<void> {
  return loadSession().catch(() => undefined);
}

export function signIn(token: string): Promise<void> {
  return callSession("POST", { token });
}

/** Loads the page anew, so that no data and no socket of the session stays behind. */
export async function signOut(): Promise<void> {
  await callSession("DELETE");
  location.assign("/");
}

export function useCanEdit(): boolean {
  return useSession((session) => (session?.user?.role ?? "viewer") !== "viewer");
}
