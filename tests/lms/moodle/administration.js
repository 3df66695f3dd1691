// What an administrator does to the site. Each change hands `undo` the way to reverse it.
import { MOODLE_CAPABILITIES } from '#itemwise/lms/content/requirements';
import { all, textOf } from '../../support/quiz.js';

const SYSTEM_CONTEXT = 10;
const CATEGORY_CONTEXT = 40;
const LOOPBACK = ['localhost', '127.0.0.0/8', '0000::1'];

const parameterOf = (page, name) => new URL(page.url).searchParams.get(name);

export function administration(admin, undo) {
  async function changeSetting(section, name, change) {
    const path = `/admin/settings.php?section=${section}`;
    const field = (await admin.open(path)).document.querySelector(`#id_s__${name}`);
    const was =
      field.localName === 'textarea' ? field.value : String(+field.hasAttribute('checked'));
    const save = (value) => admin.post(path, { action: 'save-settings', [`s__${name}`]: value });
    if (change(was) === was) return;
    await save(change(was));
    undo(() => save(was));
  }

  /** Makes a role that allows only the capabilities, and resolves to its id. */
  async function addRole(shortname, contextLevel, capabilities) {
    const saved = await admin.post('/admin/roles/define.php', {
      ...{ action: 'add', resettype: 'none', savechanges: 1, shortname, name: shortname },
      [`contextlevel${contextLevel}`]: 1,
      ...Object.fromEntries(capabilities.map((capability) => [capability, 1])),
    });
    const roleid = parameterOf(saved, 'roleid');
    undo(() => admin.post('/admin/roles/manage.php', { action: 'delete', roleid, confirm: 1 }));
    return roleid;
  }

  return {
    async allowCallsTo(toolUrl) {
      const { hostname, port } = new URL(toolUrl);
      if (port) {
        // An empty list already allows every port.
        await changeSetting('httpsecurity', 'curlsecurityallowedport', (list) =>
          list.trim() ? `${list}\n${port}` : list,
        );
      }
      if (hostname !== 'localhost') return;
      await changeSetting('httpsecurity', 'curlsecurityblockedhosts', (list) =>
        list
          .split(/\r?\n/)
          .filter((host) => !LOOPBACK.includes(host))
          .join('\n'),
      );
    },

    async enableRest() {
      await changeSetting('optionalsubsystems', 'enablewebservices', () => '1');
      const protocols = await admin.open('/admin/settings.php?section=webserviceprotocols');
      if (protocols.document.querySelector('[href*="action=disable"][href*="webservice=rest"]'))
        return;
      const turn = (action) =>
        admin.post('/admin/webservice/protocols.php', { action, webservice: 'rest' });
      await turn('enable');
      undo(() => turn('disable'));
    },

    /** Adds a service for one user, and resolves to that user's token. */
    async addService(name, userId, functions, switches) {
      const folder = '/admin/webservice';
      const fields = { name, enabled: 1, restrictedusers: 1, ...switches };
      const id = parameterOf(
        await admin.submit(`${folder}/service.php?id=0`, '#id_submitbutton', fields),
        'id',
      );
      undo(() => admin.post(`${folder}/service.php`, { id, action: 'delete', confirm: 1 }));
      const form = await admin.open(
        `${folder}/service_functions.php?id=${id}&action=add&sesskey=${admin.sesskey}`,
      );
      const options = all(form, '#id_fids option').filter((option) =>
        functions.includes(option.textContent.split(':')[0].trim()),
      );
      await form.submit('#id_submitbutton', {
        'fids[]': options.map((option) => option.getAttribute('value')),
      });
      await admin.post(`${folder}/service_users.php`, { id, add: 1, 'addselect[]': userId });
      const tokens = await admin.submit(`${folder}/tokens.php?action=create`, '#id_submitbutton', {
        user: userId,
        service: id,
      });
      return textOf(tokens, '#copytoclipboardtoken');
    },

    /** The roles of docs/moodle.md, step 3, as `core_role_assign_roles` takes them. */
    async addReaderRoles(name, categoryId) {
      const reading = [...MOODLE_CAPABILITIES, 'moodle/course:viewhiddenactivities'];
      return [
        {
          roleid: await addRole(`${name}-rest`, SYSTEM_CONTEXT, ['webservice/rest:use']),
          contextlevel: 'system',
          instanceid: 0,
        },
        {
          roleid: await addRole(`${name}-read`, CATEGORY_CONTEXT, reading),
          contextlevel: 'coursecat',
          instanceid: categoryId,
        },
      ];
    },
  };
}
