export function errorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // Each browser has its own words for a request that got no answer.
  return /^(Failed to fetch|NetworkError|Load failed)/.test(message)
    ? "The runner can't be reached. Check that it is running, then try again."
    : message;
}
