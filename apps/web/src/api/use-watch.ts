import { useEffect, useEffectEvent, useState } from "react";

export interface Observer<Data> {
  onData(data: Data): void;
  onError(error: Error): void;
}

export interface Watched<Data> {
  /** Undefined until the first value for this key has come. */
  data?: Data;
  error?: Error;
}

/** The latest value of a subscription. It starts anew when `key` changes, and is off while that is null. */
export function useWatch<Data>(
  key: string | null,
  subscribe: (observer: Observer<Data>) => { unsubscribe(): void },
): Watched<Data> {
  const [latest, setLatest] = useState<Watched<Data> & { key?: string }>({});
  const start = useEffectEvent(subscribe);
  useEffect(() => {
    if (key === null) return;
    const subscription = start({
      onData: (data) => setLatest({ key, data }),
      onError: (error) => setLatest({ key, error }),
    });
    return () => subscription.unsubscribe();
  }, [key]);
  return latest.key === key ? latest : {};
}
