import { ComponentStore } from "./components.ts";
import { ConnectionStore } from "./connections.ts";
import { openDataFolder } from "./data-folder.ts";
import { FileStore } from "./files.ts";
import { PinnedSampleStore } from "./pinned-samples.ts";
import { checkOutOfReach } from "./secret-references.ts";
import { TopologyStore } from "./topologies.ts";
import { UploadStore } from "./uploads.ts";
import { VersionStore } from "./versions.ts";

/** Everything that the runner keeps in its data folder. */
export interface Store {
  path: string;
  topologies: TopologyStore;
  versions: VersionStore;
  pinnedSamples: PinnedSampleStore;
  connections: ConnectionStore;
  components: ComponentStore;
  /** Those that all topologies share. */
  files: FileStore;
  uploads: UploadStore;
  close(): Promise<void>;
}

export async function openStore(folder: string, onDamage: (error: unknown) => void): Promise<Store> {
  checkOutOfReach(folder, "the data folder");
  checkOutOfReach(process.env.CASEMENT_KEY_FILE, "the key");
  const { path, release } = await openDataFolder(folder);
  const connections = new ConnectionStore(path);
  try {
    connections.encryptAll();
  } catch (error) {
    await release();
    throw error;
  }
  const topologies = new TopologyStore(path, onDamage);
  const files = FileStore.open(path);
  return {
    path,
    topologies,
    versions: new VersionStore(topologies),
    pinnedSamples: new PinnedSampleStore(topologies, files.incoming),
    connections,
    components: new ComponentStore(path, onDamage),
    files,
    uploads: new UploadStore(path, files, topologies),
    close: release,
  };
}
