package io.claimmanager.monitor;

import io.claimmanager.status.Alerts;
import io.claimmanager.status.NodeStatus;
import io.claimmanager.status.NodeStatus.BarrierStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.nifi.annotation.configuration.DefaultSchedule;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.reporting.AbstractReportingTask;
import org.apache.nifi.reporting.ReportingContext;

/** Logs where the disk went, and raises bulletins at thresholds. NiFi never runs two of its triggers at once. */
@Tags({"claim manager", "content repository", "disk", "monitoring", "queue"})
@CapabilityDescription("Shows where the content repository's disk space went. Each run writes a report to NiFi's log,"
        + " with the use of each container and the connections that hold the most. It raises a bulletin when a"
        + " threshold is reached, and while reclaiming is paused, the disk is full or a sync has failed. A bulletin"
        + " gives the cause and the cure, and is repeated at most every five minutes. The node must run on the claim"
        + " manager's repositories.")
@DefaultSchedule(period = "1 min")
public final class ClaimManagerReportingTask extends AbstractReportingTask {

    private final Supplier<Optional<NodeStatus>> node;
    private final Alerts alerts;
    private BarrierStatus lastBarriers = new BarrierStatus(0, 0, Duration.ZERO, Duration.ZERO, Duration.ZERO);

    public ClaimManagerReportingTask() {
        this(Monitoring::node, InstantSource.system());
    }

    ClaimManagerReportingTask(Supplier<Optional<NodeStatus>> node, InstantSource clock) {
        this.node = node;
        this.alerts = new Alerts(clock);
    }

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return Thresholds.PROPERTIES;
    }

    @Override
    public void onTrigger(ReportingContext context) {
        // The UI shows neither the source nor the category of these bulletins, so the text names the task.
        alerts.deliverTo((severity, category, message) -> context.getBulletinRepository()
                .addBulletin(context.createBulletin(category, severity, getName() + ": " + message)));
        node.get().ifPresentOrElse(status -> inspect(status, context), this::reportNoNode);
    }

    private void inspect(NodeStatus status, ReportingContext context) {
        List<Holder> holders =
                Holder.rank(status.holdings(), context.getEventAccess().getControllerStatus());
        Inspection inspection = new Inspection(Thresholds.from(context), status.containers(), holders, alerts);
        getLogger().info("{}", inspection.summary());
        inspection.checkHealth(status);
        inspection.checkDisk();

        BarrierStatus barriers = status.barriers();
        inspection.checkBarriers(lastBarriers, barriers);
        lastBarriers = barriers;
    }

    private void reportNoNode() {
        alerts.warn(
                "absent",
                "This node does not run on the claim manager's repositories, so its reporting task has nothing to"
                        + " report. Stop NiFi and run 'claim-manager install', or remove the task.");
    }
}
