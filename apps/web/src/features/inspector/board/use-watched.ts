import { useEffect, useState } from "react";
import { api, useOnline } from "../../../api/index.ts";
import { errorMessage } from "../../../widgets/index.ts";
import { readAtOf, type Watched } from "./board-state.ts";

const RETRY_MS = 5000;

interface Watch extends Omit<Watched, "status"> {
  /** Undefined until the runner has answered, and null before the first deploy. */
  status?: Watched["status"] | null;
}

/** Follows a deployment for its board. The last status stays when the runner is lost. */
export function useWatched(id: string): Watch {
  const [watch, setWatch] = useState<Watch>(() => ({ lostAt: null, error: null, readAt: Date.now() }));
  const [attempt, setAttempt] = useState(0);
  const online = useOnline();

  useEffect(() => {
    if (!online) setWatch((last) => ({ ...last, lostAt: last.lostAt ?? Date.now() }));
  }, [online]);

  useEffect(() => {
    let retry: ReturnType<typeof setTimeout> | undefined;
    const subscription = api.deployments.watchBoard.subscribe(
      { id },
      {
        // A subscription starts again with the socket, so a lost runner is back with its first status.
        onData: (status) =>
          setWatch((last) => ({
            status,
            lostAt: null,
            error: null,
            readAt: readAtOf(status, last, Date.now()),
          })),
        onError(error) {
          setWatch((last) => ({ ...last, lostAt: last.lostAt ?? Date.now(), error: errorMessage(error) }));
          retry = setTimeout(() => setAttempt(attempt + 1), RETRY_MS);
        },
      },
    );
    return () => {
      clearTimeout(retry);
      subscription.unsubscribe();
    };
  }, [id, attempt]);

  return watch;
}
