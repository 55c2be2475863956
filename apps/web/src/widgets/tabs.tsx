import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";

/** Takes `value` and `onValueChange`, and holds a `TabList` and a `TabPanel` for each tab. */
export const Tabs = Primitive.Root;
export const TabPanel = Primitive.Content;

interface TabListProps {
  label: string;
  tabs: readonly { value: string; label: ReactNode }[];
}

export function TabList({ label, tabs }: TabListProps): ReactNode {
  return (
    <Primitive.List className="tab-list" aria-label={label}>
      {tabs.map((tab) => (
        <Primitive.Trigger key={tab.value} value={tab.value}>
          {tab.label}
        </Primitive.Trigger>
      ))}
    </Primitive.List>
  );
}
