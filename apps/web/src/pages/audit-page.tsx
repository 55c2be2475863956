import type { ReactNode } from "react";
import { AuditList } from "../features/access/audit-list.tsx";
import { Page } from "./shell/page.tsx";

export function AuditPage(): ReactNode {
  return (
    <Page title="Audit log">
      <AuditList />
    </Page>
  );
}
