@NullMarked
package org.tiercel.app.service;

import org.jspecify.annotations.NullMarked;
