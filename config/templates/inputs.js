// Finds each place where the source renders a template, and the type of what it passes.
import ts from 'typescript';

/** Where a function takes a view's name. Its data comes next. */
const VIEW_ARGUMENT = { sendPage: 1, renderTemplate: 0 };

const property = (literal, name) => literal.properties.find((one) => one.name?.getText() === name);

/** The types of a view's name and data, if the node renders one. */
function rendering(checker, node) {
  if (ts.isObjectLiteralExpression(node)) {
    const [view, data] = [property(node, 'view'), property(node, 'data')];
    const typeOf = (one) => checker.getTypeAtLocation(one.initializer ?? one.name);
    return view && data && { view: typeOf(view), data: typeOf(data), inLayout: true };
  }
  const callee = ts.isCallExpression(node) && node.expression.getText();
  if (!Object.hasOwn(VIEW_ARGUMENT, callee)) return null;
  const [view, data] = node.arguments
    .slice(VIEW_ARGUMENT[callee])
    .map((argument) => checker.getTypeAtLocation(argument));
  return { view, data, inLayout: callee === 'sendPage' };
}

/** A view whose name is only a `string` is being passed on, and is checked where it was named. */
export function renderingsIn(program) {
  const checker = program.getTypeChecker();
  const renderings = [];
  const visit = (node) => {
    const { view, data, inLayout } = rendering(checker, node) ?? {};
    for (const name of view?.isUnion() ? view.types : [view]) {
      if (name?.isStringLiteral()) renderings.push({ view: name.value, data, inLayout });
    }
    ts.forEachChild(node, visit);
  };
  for (const name of program.getRootFileNames()) visit(program.getSourceFile(name));
  return renderings;
}

export function exportedType(program, file, name) {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file));
  return checker.getDeclaredTypeOfSymbol(checker.tryGetMemberInModuleExports(name, module));
}
