package org.tiercel.reconciler;

import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;

/** Gives new znodes their ACL, and those too that were made without it. No znode inherits its parent's. */
final class ZnodeAcls implements ACLProvider {
    private static final Logger LOG = LoggerFactory.getLogger(ZnodeAcls.class);

    private final List<ACL> acl;
    private boolean applied;

    ZnodeAcls(List<ACL> acl) {
        this.acl = acl;
    }

    @Override
    public List<ACL> getDefaultAcl() {
        return acl;
    }

    @Override
    public List<ACL> getAclForPath(String path) {
        return acl;
    }

    /** At each connection, until it has once got through. */
    void applyOnceConnected(CuratorFramework zookeeper) {
        zookeeper.getConnectionStateListenable().addListener((client, state) -> {
            if (state.isConnected()) {
                Daemons.thread("znode ACLs", () -> apply(zookeeper)).start();
            }
        });
    }

    private synchronized void apply(CuratorFramework zookeeper) {
        if (applied) {
            return;
        }
        try {
            zookeeper.setACL().withACL(acl).forPath("/");
            int changed = applyUnder(zookeeper, "/", zookeeper.getACL().forPath("/"));
            if (changed > 0) {
                LOG.info("Closed {} to all but Tiercel's login", Words.count(changed, "znode"));
            }
            applied = true;
        } catch (KeeperException.ConnectionLossException
                | KeeperException.AuthFailedException
                | KeeperException.SessionExpiredException
                | IllegalStateException e) {
            LOG.debug("The znodes' ACLs wait for the next connection: {}", Words.cause(e));
        } catch (Exception e) {
            LOG.warn("Some znodes may be open to others, since their ACLs cannot be set: {}", Words.cause(e));
        }
    }

    /** Parents first, so that nobody else can add a child behind it. */
    private int applyUnder(CuratorFramework zookeeper, String parent, List<ACL> asStored) throws Exception {
        int changed = 0;
        for (String child : zookeeper.getChildren().forPath(parent)) {
            String path = ZKPaths.makePath(parent, child);
            try {
                if (!zookeeper.getACL().forPath(path).equals(asStored)) {
                    zookeeper.setACL().withACL(acl).forPath(path);
                    changed++;
                }
                changed += applyUnder(zookeeper, path, asStored);
            } catch (KeeperException.NoNodeException e) {
                // Deleted meanwhile.
            } catch (KeeperException.NoAuthException e) {
                LOG.warn("The znode {} under Tiercel's root belongs to another login", Words.printable(path));
            }
        }
        return changed;
    }
}
