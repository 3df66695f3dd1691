export const NOTES = {
  Rivers: `A **meander** is a looping bend that a river cuts into its floodplain. When a flood cuts a
    loop off from the channel, the stranded water is called an **oxbow**. A **delta** is the fan of
    sediment laid down where a river enters the sea. Rivers carry sand, silt and clay.`,
  Glaciers: `A **moraine** is a ridge of rubble pushed up by moving ice. A **cirque** is the bowl
    that ice hollows out near a summit. Glaciers advance when snowfall exceeds melting.`,
  Deserts: `Unlike dunes, mesas do not migrate with the wind. Dunes migrate with the wind.`,
};

export const documents = [
  {
    path: 'landforms.md',
    passages: Object.entries(NOTES).map(([locator, text]) => ({
      locator,
      text: text.replace(/\s+/g, ' '),
    })),
  },
];

export const ridge = {
  stem: 'A ridge of rubble pushed up by moving ice is called a ____.',
  options: ['cirque', 'moraine', 'delta', 'meander'],
  answer: 1,
};
