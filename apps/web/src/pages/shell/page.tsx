import type { Role } from "@casement/runner/api";
import { Moon, SearchX, Sun } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link, useLocation } from "wouter";
import { useSession } from "../../api/index.ts";
import { EmptyState, IconButton } from "../../widgets/index.ts";
import { toggleTheme, useTheme } from "../../widgets/theme.ts";
import { AccountMenu } from "./account-menu.tsx";
import { OfflineBanner } from "./offline-banner.tsx";
import "./shell.css";

const sections: { path: string; label: string; roles?: Role[] }[] = [
  { path: "/", label: "Topologies" },
  { path: "/deployments", label: "Deployments" },
  { path: "/connections", label: "Connections" },
  { path: "/audit", label: "Audit log", roles: ["editor", "admin"] },
  { path: "/access", label: "Access", roles: ["admin"] },
];

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Casement`;
  }, [title]);
}

export function Logo(): ReactNode {
  return <img src="/icon.svg" alt="" width={22} height={22} />;
}

export function ThemeButton(): ReactNode {
  const dark = useTheme() === "dark";
  return (
    <IconButton icon={dark ? Sun : Moon} label={dark ? "Light theme" : "Dark theme"} onClick={toggleTheme} />
  );
}

interface PageProps {
  title: string;
  /** What the page adds to the banner while the runner is away. Null if the page says so itself. */
  whileOffline?: string | null;
  children: ReactNode;
}

/** The frame of every page but the editor. */
export function Page({ title, whileOffline, children }: PageProps): ReactNode {
  const [location] = useLocation();
  const role = useSession((session) => session?.user?.role ?? "viewer");
  const offered = sections.filter(({ roles }) => roles?.includes(role) ?? true);
  usePageTitle(title);
  return (
    <div className="page">
      <header className="top-bar">
        <Link href="/" className="brand">
          <Logo />
          Casement
        </Link>
        <nav className="page-nav grow" aria-label="Sections">
          {offered.map(({ path, label }) => (
            <Link key={path} href={path} aria-current={location === path ? "page" : undefined}>
              {label}
            </Link>
          ))}
        </nav>
        <ThemeButton />
        <AccountMenu />
      </header>
      {whileOffline !== null && <OfflineBanner>{whileOffline}</OfflineBanner>}
      <main className="page-scroll">
        <div className="page-content">{children}</div>
      </main>
    </div>
  );
}

/** In place of a page that doesn't exist or can't be loaded. */
export function DeadEnd({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const home = (
    <Link href="/" className="button">
      All topologies
    </Link>
  );
  return (
    <Page title={title}>
      <EmptyState icon={SearchX} title={title} action={home}>
        {children}
      </EmptyState>
    </Page>
  );
}
