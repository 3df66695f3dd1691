// Follows a template as Handlebars would, with types in the place of data.
import { readdirSync, readFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import { PLAIN } from './values.js';

const isHelperCall = (node) => Handlebars.AST.helpers.helperExpression(node);
const hashOf = (node) => node.hash?.pairs ?? [];

/**
 * A name that is shown must exist wherever its template is used. One that is only tested or handed
 * on must exist in some use: partials and forms are shared by pages that leave parts of them out.
 */
export function walker(views, values) {
  const parsed = new Map();
  const missing = new Set();
  const optional = new Map();

  function resolve(path, scope) {
    if (path.data && path.parts[0] !== 'root') return PLAIN;
    const start = path.data ? scope.root : (scope.contexts.at(-1 - path.depth) ?? []);
    return path.parts.slice(path.data ? 1 : 0).reduce(values.field, start);
  }

  function evaluate(node, scope, needed) {
    if (node.type === 'SubExpression') return call(node, scope, needed);
    if (node.type !== 'PathExpression') return PLAIN;
    const held = resolve(node, scope);
    const fault = `${scope.view}.hbs:${node.loc.start.line}:${node.loc.start.column + 1} has no input "${node.original}"`;
    if (!needed) optional.set(fault, optional.get(fault) || held.length > 0);
    else if (held.length === 0) missing.add(`${fault} in ${scope.page}`);
    return held;
  }

  function call(node, scope, needed) {
    const helper = node.path.original;
    const given = node.params.map((one) => evaluate(one, scope, needed && helper !== 'eq'));
    if (given.some((held) => held.length === 0)) return helper === 'eq' ? PLAIN : [];
    return helper === 'lookup' ? values.elements(given[0]) : PLAIN;
  }

  function block(node, scope) {
    const helper = node.path.original;
    const held = node.params.map((one) => evaluate(one, scope, helper === 'withGaps')).at(-1);
    const within = (context) => ({ ...scope, contexts: [...scope.contexts, context] });
    const elements = ['each', 'withGaps'].includes(helper) && values.elements(held);
    if (helper === 'unless') {
      run(node.program, scope);
      if (held.length > 0) run(node.inverse, scope);
      return;
    }
    if (held.length > 0) run(node.program, helper === 'if' ? scope : within(elements || held));
    run(node.inverse, scope);
  }

  function partial(node, scope) {
    const [given] = node.params;
    const context = given ? evaluate(given, scope, false) : scope.contexts.at(-1);
    const named = hashOf(node).map(({ key, value }) => [key, evaluate(value, scope, false)]);
    const inner = { ...scope, contexts: [[new Map(named), ...context]] };
    if (node.name.type === 'SubExpression') {
      evaluate(node.name.params[0], scope, true);
      for (const kind of readdirSync(new URL('kinds/', views))) {
        template(`kinds/${kind}/${node.name.params[1].value}`, inner);
      }
    } else if (scope.inline.has(node.name.original)) {
      const { program, view } = scope.inline.get(node.name.original);
      run(program, { ...inner, view });
    } else template(`partials/${node.name.original}`, inner);
  }

  function run(program, outer) {
    const statements = program?.body ?? [];
    const inline = statements
      .filter(({ type }) => type === 'DecoratorBlock')
      .map(({ params, program }) => [params[0].value, { program, view: outer.view }]);
    const scope = { ...outer, inline: new Map([...outer.inline, ...inline]) };
    for (const node of statements) {
      if (node.type === 'BlockStatement') block(node, scope);
      else if (node.type === 'PartialStatement') partial(node, scope);
      else if (node.type !== 'MustacheStatement') continue;
      else if (isHelperCall(node)) call(node, scope, true);
      else evaluate(node.path, scope, true);
    }
  }

  function template(view, scope) {
    if (!parsed.has(view))
      parsed.set(view, Handlebars.parse(readFileSync(new URL(`${view}.hbs`, views), 'utf8')));
    run(parsed.get(view), { ...scope, view });
  }

  return {
    walk: (view, root, page) => template(view, { page, root, contexts: [root], inline: new Map() }),
    isUsed: (view) => parsed.has(view),
    faults: () => [...missing, ...[...optional].flatMap(([fault, met]) => (met ? [] : fault))],
  };
}
