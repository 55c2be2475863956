import type { Session, SignInFailure } from "@casement/runner/api";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { signIn, useSession } from "../api/session.ts";
import { Button, errorMessage, Field, Notice } from "../widgets/index.ts";
import { Logo, usePageTitle } from "./shell/page.tsx";

const failures: Record<SignInFailure, string> = {
  "no-role":
    "The provider knows you, but your account has no role on this runner. Ask whoever runs it for access, or use another account.",
  denied: "The sign-in was cancelled, or the provider doesn't let your account use this runner.",
  expired: "The sign-in took too long, or began in another browser. Try again.",
  unreachable:
    "The runner can't reach the provider. Try again shortly, or use a token. The runner's log has the cause.",
  failed: "The sign-in could not be completed. Try again. If it fails again, the runner's log has the cause.",
};

/** Shown at whatever address was asked for, so that signing in leads there. */
export function SignInPage(): ReactNode {
  const provider = useSession((session) => session?.provider);
  const [wantsToken, setWantsToken] = useState(false);
  usePageTitle("Sign in");
  return (
    <main className="sign-in">
      <div className="panel stack">
        <div className="row">
          <Logo />
          <h1>Sign in to Casement</h1>
        </div>
        {provider && <ProviderSignIn {...provider} />}
        {!provider || wantsToken ? (
          <TokenForm isOnlyWay={!provider} />
        ) : (
          <Button variant="ghost" onClick={() => setWantsToken(true)}>
            Use a token
          </Button>
        )}
      </div>
    </main>
  );
}

function ProviderSignIn({ host, signInUrl }: NonNullable<Session["provider"]>): ReactNode {
  const [{ failure, to }] = useState(() => {
    const page = new URL(location.href);
    const code = page.searchParams.get("signIn");
    if (code !== null) page.searchParams.delete("signIn");
    return {
      failure: Object.entries(failures).find(([known]) => known === code),
      to: page.pathname + page.search + page.hash,
    };
  });
  // Or the failure would show again after a reload, and stay in the address after a sign-in with a token.
  useEffect(() => history.replaceState(history.state, "", location.origin + to), [to]);
  const href = `${signInUrl}?${new URLSearchParams({ to })}`;
  return (
    <>
      {failure && <Notice tone="error">{failure[1]}</Notice>}
      <a className="button" data-variant="primary" href={href}>
        <span className="truncate">Sign in with {host}</span>
      </a>
      {failure?.[0] === "no-role" && (
        <a className="button" href={`${href}&again`}>
          Use another account
        </a>
      )}
    </>
  );
}

function TokenForm({ isOnlyWay }: { isOnlyWay: boolean }): ReactNode {
  const [token, setToken] = useState("");
  const { mutate, error, isPending } = useMutation({ mutationFn: signIn });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        mutate(token);
      }}
    >
      <Field label="Token" help="Whoever runs this runner can give you one.">
        {(id) => (
          <input
            id={id}
            className="input"
            type="password"
            autoComplete="current-password"
            // biome-ignore lint/a11y/noAutofocus: it is the page's only field
            autoFocus
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
      </Field>
      {error && <Notice tone="error">{errorMessage(error)}</Notice>}
      <Button type="submit" variant={isOnlyWay ? "primary" : undefined} busy={isPending}>
        Sign in
      </Button>
    </form>
  );
}
