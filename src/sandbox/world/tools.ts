import { found, nextId, randomHex, SHARD_OFFSET, type Site } from '../site.js';
import { addDashboard } from './courses.js';
import { firstSchool } from './people.js';
import type { Tool } from './records.js';

export type ToolDetails = Omit<Tool, 'clientId' | 'deployments' | 'enabled' | 'inChooser'>;

export const findTool = (site: Site, clientId: unknown): Tool | undefined =>
  site.state.tools.find((tool) => tool.clientId === clientId);

export const toolById = (site: Site, clientId: unknown): Tool =>
  found(findTool(site, clientId), 'There is no such tool.');

export const deploymentIn = (tool: Tool, record: { schoolId: string }): string | undefined =>
  tool.deployments.find(({ schoolId }) => schoolId === record.schoolId)?.id;

/** The tools that can be launched in a course, or in a person's school. */
export const toolsIn = (site: Site, record: { schoolId: string }): Tool[] =>
  site.state.tools.filter((tool) => tool.enabled && deploymentIn(tool, record));

export const newCanvasKeyId = (site: Site): string =>
  String(SHARD_OFFSET + BigInt(++site.state.lastId));

/** A Moodle tool starts Pending and out of the activity chooser. */
export function addTool(site: Site, details: ToolDetails): Tool {
  const isCanvas = site.kind === 'canvas';
  const clientId = isCanvas ? newCanvasKeyId(site) : randomHex(16).slice(1);
  const tool = { ...details, clientId, enabled: isCanvas, inChooser: isCanvas, deployments: [] };
  site.state.tools.push(tool);
  deploy(site, tool, firstSchool(site));
  for (const course of site.state.courses) addDashboard(site, course, tool);
  return tool;
}

/** Installs a tool in a school, if it is not there yet, and gives the deployment id. */
export function deploy(site: Site, tool: Tool, school: { id: string }): string {
  const existing = deploymentIn(tool, { schoolId: school.id });
  if (existing) return existing;
  const id =
    site.kind === 'canvas'
      ? `${nextId(site)}:${randomHex(40)}`
      : String(site.state.tools.indexOf(tool) + 1);
  tool.deployments.push({ id, schoolId: school.id });
  return id;
}
