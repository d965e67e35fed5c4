@NullMarked
package org.tiercel.openstack;

import org.jspecify.annotations.NullMarked;
