import type { ReactNode } from "react";
import { AccessOverview } from "../features/access/access-overview.tsx";
import { Page } from "./shell/page.tsx";

export function AccessPage(): ReactNode {
  return (
    <Page title="Access">
      <AccessOverview />
    </Page>
  );
}
