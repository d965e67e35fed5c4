@NullMarked
package org.tiercel.openstack.yaml;

import org.jspecify.annotations.NullMarked;
