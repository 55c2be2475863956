import type { Role } from "@casement/runner/api";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { api, queryClient } from "../../api/index.ts";
import {
  Button,
  CopyBox,
  Dialog,
  errorMessage,
  Field,
  Notice,
  type Option,
  Select,
} from "../../widgets/index.ts";

const roles: Option<Role>[] = [
  { value: "viewer", label: "Viewer" },
  { value: "editor", label: "Editor" },
  { value: "admin", label: "Admin" },
];
const rights: Record<Role, string> = {
  viewer: "Sees topologies, results and metrics, and changes nothing.",
  editor: "Also edits, deploys and manages connections.",
  admin: "Also adds and withdraws tokens, and signs people out.",
};

export function AddTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useId();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => api.access.addToken.mutate({ name, role }),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["access"] }),
    // The reply holds the token.
    gcTime: 0,
  });

  if (data) {
    return (
      <Dialog
        key="added"
        title={`The token of ${data.name}`}
        description="Copy it now. The runner keeps only its hash, and can't show it again."
        footer={
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        }
        onClose={onClose}
      >
        <CopyBox label="The new token" text={data.token} />
      </Dialog>
    );
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" busy={isPending}>
        Add
      </Button>
    </>
  );
  return (
    <Dialog
      title="Add a token"
      description="It works at once, and until it is withdrawn."
      footer={footer}
      onClose={onClose}
    >
      <form
        id={form}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isPending) mutate();
        }}
      >
        <Field label="Name" help="Who or what it is for. The audit log shows this name.">
          {(id) => (
            <input
              id={id}
              className="input"
              placeholder="Such as release-job"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
        </Field>
        <Field label="Role" help={rights[role]}>
          {(id) => <Select id={id} options={roles} value={role} onChange={setRole} />}
        </Field>
        {error && <Notice tone="error">{errorMessage(error)}</Notice>}
      </form>
    </Dialog>
  );
}
