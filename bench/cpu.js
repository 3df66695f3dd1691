/** Of what `process.cpuUsage` gives. */
export const cpuSeconds = ({ user, system }) => (user + system) / 1e6;
