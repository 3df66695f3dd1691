import { whenConnected } from './connect-canvas.js';
import './upload.js';

whenConnected(() => location.assign(location.pathname.replace(/\/materials.*/, '/materials')));
