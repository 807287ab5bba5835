// One process runs them all, so that Chromium starts once.

import "./editing";
import "./keeping";
import "./opening";
import "./playing";
import "./solving";
import "./watching";
