import { addAccessCommands } from "./access.ts";
import type { AddCommand } from "./add-command.ts";
import { addApplyCommand } from "./apply.ts";
import { addCompareCommand } from "./compare.ts";
import { addComponentsCommand } from "./components.ts";
import { addConnectionsCommand } from "./connections.ts";
import { addDeployCommand, addRollbackCommand } from "./deploy.ts";
import { addExportCommand } from "./export.ts";
import { addFilesCommand } from "./files.ts";
import { addKafkaCommand } from "./kafka.ts";
import { addLettersCommand } from "./letters.ts";
import { addNodeCommands } from "./nodes.ts";
import { addPostgresCommand } from "./postgres.ts";
import { addRunCommand } from "./run.ts";
import { addServeCommand } from "./serve.ts";
import { addShadowCommands } from "./shadow.ts";
import { addSqlCommand } from "./sql.ts";
import { addStateCommands } from "./states.ts";
import { addStatusCommand } from "./status.ts";
import { addTestCommand } from "./test.ts";
import { addTopologyCommands } from "./topologies.ts";
import { addTraceCommand } from "./trace.ts";
import { addValidateCommand } from "./validate.ts";

/** In the order of `casement --help`. */
export const commands: AddCommand[] = [
  // One line each.
  addServeCommand,
  addValidateCommand,
  addRunCommand,
  addSqlCommand,
  addTestCommand,
  addCompareCommand,
  addApplyCommand,
  addDeployCommand,
  addRollbackCommand,
  addShadowCommands,
  addStatusCommand,
  addStateCommands,
  addTopologyCommands,
  addComponentsCommand,
  addNodeCommands,
  addConnectionsCommand,
  addFilesCommand,
  addAccessCommands,
  addTraceCommand,
  addLettersCommand,
  addExportCommand,
  addKafkaCommand,
  addPostgresCommand,
];
