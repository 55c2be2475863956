import { memo, type ReactNode } from "react";
import { Select } from "../../../widgets/index.ts";
import { knownZones, setZone, useZone } from "../../../widgets/zone.ts";

// There are some 400 zones, which must not be laid out again at every frame.
export const ZoneSelect = memo((): ReactNode => {
  const options = knownZones().map((zone) => ({ value: zone, label: zone.replaceAll("_", " ") }));
  return (
    <Select
      className="quiet-select zone-select"
      aria-label="Show times in"
      value={useZone()}
      options={options}
      onChange={setZone}
    />
  );
});
