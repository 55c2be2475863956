export { api, errorCode, queryClient, useOnline } from "./client.ts";
export { useCanEdit, useSession } from "./session.ts";
export { type Observer, useWatch, type Watched } from "./use-watch.ts";
