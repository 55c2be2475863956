export { api, errorCode, queryClient, useOnline } from "./client.ts";
export { useCanEdit, useSession } from "./session.ts";
