import type { Role } from "@casement/runner/api";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, queryClient, useSession } from "../../api/index.ts";
import {
  Ago,
  Badge,
  Button,
  ConfirmDialog,
  EmptyState,
  errorMessage,
  Notice,
  PageHeading,
} from "../../widgets/index.ts";
import { AddTokenDialog } from "./add-token-dialog.tsx";
import "./access.css";

export function AccessOverview(): ReactNode {
  const subject = useSession((session) => session?.user?.subject);
  const provider = useSession((session) => session?.provider?.host);
  const { data, error } = useQuery({ queryKey: ["access"], queryFn: () => api.access.overview.query() });
  const [adding, setAdding] = useState(false);

  const tokens = data?.tokens.map(({ id, name, role, added }) => (
    <Row
      key={id}
      name={name}
      userRole={role}
      isOwn={id === data.inUse}
      action="Withdraw"
      question={`Withdraw the token of ${name}?`}
      effect="It stops working at once and for good, and every browser that signed in with it is signed out."
      onConfirm={() => api.access.withdrawToken.mutate({ id })}
    >
      {added ? (
        <>
          Added <Ago time={added.at} /> by {added.by}
        </>
      ) : (
        "From the runner's file or variable"
      )}
    </Row>
  ));
  const people = data?.people.map((person) => (
    <Row
      key={person.subject}
      name={person.name}
      userRole={person.role}
      isOwn={person.subject === subject}
      action="Sign out"
      question={`Sign ${person.name} out?`}
      effect="All their sessions end at once. To keep them out, first take their role away at the provider."
      onConfirm={() => api.access.signOutPerson.mutate({ subject: person.subject })}
    >
      Signed in <Ago time={person.signedInAt} />
    </Row>
  ));

  return (
    <>
      <PageHeading title="Access" description="Who can use this runner. A change holds at once.">
        {data && (
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add a token
          </Button>
        )}
      </PageHeading>
      {error && <Notice tone="error">{errorMessage(error)}</Notice>}
      {data?.fileProblem && <Notice tone="warning">{data.fileProblem}</Notice>}
      {tokens && (
        <List title="Tokens" rows={tokens}>
          <EmptyState title="No tokens yet">
            Add one for each program that deploys or reads metrics.
          </EmptyState>
        </List>
      )}
      {people && provider && (
        <List title="People who are signed in" rows={people}>
          <EmptyState title="Nobody is signed in">Those who sign in with {provider} show here.</EmptyState>
        </List>
      )}
      {adding && <AddTokenDialog onClose={() => setAdding(false)} />}
    </>
  );
}

/** `children` show in place of no rows. */
function List({
  title,
  rows,
  children,
}: {
  title: string;
  rows: ReactNode[];
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack access-section" aria-label={title}>
      <h2>{title}</h2>
      {rows.length > 0 ? <ul className="panel">{rows}</ul> : <div className="panel">{children}</div>}
    </section>
  );
}

interface RowProps {
  name: string;
  userRole: Role;
  isOwn: boolean;
  action: string;
  question: string;
  effect: string;
  onConfirm: () => Promise<unknown>;
  children: ReactNode;
}

function Row({ name, userRole, isOwn, action, question, effect, onConfirm, children }: RowProps): ReactNode {
  const [asking, setAsking] = useState(false);
  async function confirm(): Promise<void> {
    await onConfirm();
    await queryClient.invalidateQueries({ queryKey: ["access"] });
  }
  return (
    <li className="row" aria-label={name}>
      <div className="grow">
        <div className="row">
          <strong className="truncate">{name}</strong>
          <Badge>{userRole}</Badge>
        </div>
        <p className="muted small">{children}</p>
      </div>
      {isOwn ? <span className="muted">You</span> : <Button onClick={() => setAsking(true)}>{action}</Button>}
      {asking && (
        <ConfirmDialog
          title={question}
          description={effect}
          confirmLabel={action}
          danger
          onConfirm={confirm}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
