import { lazy, type ReactNode, Suspense } from "react";
import { useView } from "../../../model/context.ts";

const dialogs = () => import("./dialogs.tsx");
const NewDialog = lazy(async () => ({ default: (await dialogs()).NewDialog }));
const AddDialog = lazy(async () => ({ default: (await dialogs()).AddDialog }));

/** "From SQL" for a new topology. Its code and the parser load only now. */
export function NewFromSql(props: { file?: File; onClose(): void }): ReactNode {
  return (
    <Suspense>
      <NewDialog {...props} />
    </Suspense>
  );
}

/** "From SQL" for the open topology, while its view asks for that. */
export function AddSql(): ReactNode {
  const request = useView((view) => view.sql);
  return <Suspense>{request && <AddDialog file={request.file} />}</Suspense>;
}
