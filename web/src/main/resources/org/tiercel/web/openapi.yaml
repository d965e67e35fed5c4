openapi: 3.0.3
info:
  title: Tiercel
  version: "1"
  description: >-
    Findings, repairs and the state of one Tiercel. Without http.tokens and http.keystone, no login is asked for.
    Otherwise a viewer may read, and an operator may also steer.
    Later releases add fields and constants, so a client should skip those that it does not know.
  license: {name: Apache-2.0}
servers:
  - url: http://127.0.0.1:9474
security: [{token: []}, {keystone: []}, {}]

paths:
  /:
    get:
      operationId: getConsole
      summary: The console
      responses:
        "200": {description: Its page., content: {text/html: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /console/{id}:
    get:
      operationId: getConsoleFile
      summary: One of the console's files, which may change in any release
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: The file., content: {text/javascript: {}, text/css: {}, image/svg+xml: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/session:
    get:
      operationId: getSession
      summary: Who is calling, and the ways to sign in
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: signIn
      summary: Sign in, and get a cookie
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Login"}}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: signOut
      summary: End the session
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/stacks:
    get:
      operationId: listStacks
      summary: The stacks, by name
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/StackList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/stacks/{id}:
    get:
      operationId: getStack
      summary: One stack, by its name
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Stack"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: stackUp
      summary: Create or revise it. Answers once the revision is stored
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StackSource"}}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Stack"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: stackDown
      summary: Delete what it has made
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Stack"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/stacks/{id}/plan:
    post:
      operationId: planStack
      summary: What creating or revising it would do
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StackSource"}}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/StackPlan"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/stacks/{id}/compile:
    post:
      operationId: compileStack
      summary: A plain template for Heat
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StackSource"}}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Compiled"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trail:
    get:
      operationId: listTrail
      summary: Who steered Tiercel, newest first
      parameters:
        - {name: target, in: query, description: "A repair's id, or the name of a host, a stack or a flavor.", schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/TrailList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/repairs/{id}/choices:
    get:
      operationId: getChoices
      summary: What an operator can do with the repair now
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Choices"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1:
    get:
      operationId: index
      summary: A list of the routes
      responses:
        "200": {description: One route a line., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/status:
    get:
      operationId: getStatus
      summary: The service at a glance
      responses:
        "200":
          description: Given even when the reconciler cannot be asked.
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings:
    get:
      operationId: listFindings
      summary: Findings, open and resolved, newest first
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/FindingState"}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/FindingKind"}}
        - {name: subject, in: query, description: The subject's id or whole name., schema: {type: string}}
        - {name: caused_by, in: query, description: The id of the finding whose effects to list., schema: {type: string}}
        - {name: severity, in: query, schema: {type: string}}
        - {name: host, in: query, schema: {type: string}}
        - {name: request, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/FindingList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings/{id}:
    get:
      operationId: getFinding
      summary: One finding
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The finding.
          content: {application/json: {schema: {$ref: "#/components/schemas/Finding"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/repairs:
    get:
      operationId: listRepairs
      summary: Repairs, newest first
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/RepairState"}}
        - {name: finding, in: query, description: A finding's id., schema: {type: string}}
        - {name: subject, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/RepairList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/repairs/{id}:
    get:
      operationId: getRepair
      summary: One repair
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Repair"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/repairs/{id}/approve:
    post:
      operationId: approveRepair
      summary: Let a proposed repair run, or a failed one go on
      description: Answers before the repair has run. The cloud is read again first.
      parameters:
        - $ref: "#/components/parameters/id"
        - {name: seen, in: query, description: Its updated_at as shown. 409 if it has changed., schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Repair"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/repairs/{id}/reject:
    post:
      operationId: rejectRepair
      summary: Turn down a proposed repair
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Repair"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/pause:
    post:
      operationId: pause
      summary: Start no repair, not even an approved one
      responses:
        "200": {$ref: "#/components/responses/Control"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/resume:
    post:
      operationId: resume
      summary: End a pause, and release the mass-failure brake
      responses:
        "200": {$ref: "#/components/responses/Control"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/changes:
    get:
      operationId: getChanges
      summary: A mark for each kind of thing, which differs once that has changed
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/incidents:
    get:
      operationId: listIncidents
      summary: Open findings grouped by cause, worst first, with their projects and repairs
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/IncidentList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/hosts:
    get:
      operationId: getHostMap
      summary: Every host with a letter for each layer (u, s, d, or - for none), and the shared layers
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/HostMap"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/requests:
    get:
      operationId: listRequests
      summary: Traces, newest first, with their spans and where they stopped
      parameters:
        - {name: subject, in: query, schema: {type: string}}
        - {name: host, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/TraceList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/search:
    get:
      operationId: search
      summary: Up to 50 things with the text in their name or id
      parameters:
        - {name: q, in: query, schema: {type: string}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/HitList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/projects/{id}:
    get:
      operationId: getProject
      summary: A project's name, or null where Keystone does not give it
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/requests/{id}:
    get:
      operationId: getRequest
      summary: The way of one OpenStack request (req-…)
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: A trace for each server of the request, in one page.
          content: {application/json: {schema: {$ref: "#/components/schemas/TraceList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/layers:
    get:
      operationId: listLayers
      summary: The layers that Tiercel watches, by id
      parameters:
        - {name: host, in: query, schema: {type: string}}
        - {name: name, in: query, description: "Such as host, spy or nova-compute.", schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/LayerState"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/LayerList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/deadlines:
    get:
      operationId: listDeadlines
      summary: The usual time and the deadline of each step that has been timed
      responses:
        "200":
          description: All of them, in one page.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadlineList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/silences:
    get:
      operationId: listSilences
      summary: The silences that stand, the soonest to end first
      responses:
        "200":
          description: All of them, in one page.
          content: {application/json: {schema: {$ref: "#/components/schemas/SilenceList"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createSilence
      summary: Raise and repair nothing for a host, or one layer of it, for a time
      description: Answers once the silence holds, so that maintenance may begin at once.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewSilence"}}}
      responses:
        "201": {$ref: "#/components/responses/Silence"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/silences/{id}:
    delete:
      operationId: endSilence
      summary: End a silence early
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Silence"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/spot/prices:
    get:
      operationId: listSpotPrices
      summary: The price of each flavor that has one. There are none while spot servers are off
      responses:
        "200":
          description: All of them, in one page.
          content: {application/json: {schema: {$ref: "#/components/schemas/SpotPriceList"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: setSpotPrice
      summary: Set a flavor's price, where the source of prices is the API
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [flavor, price]
              properties:
                flavor: {type: string}
                price: {$ref: "#/components/schemas/Amount"}
      responses:
        "200":
          description: The price has been stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/SpotPrice"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/spot/servers:
    get:
      operationId: listSpotServers
      summary: The servers that have a bid, by id
      parameters:
        - $ref: "#/components/parameters/project"
        - {name: state, in: query, schema: {$ref: "#/components/schemas/SpotState"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/SpotServerList"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/spot/bill:
    get:
      operationId: getSpotBill
      summary: What each spot server owes for a period, in each flavor that it had
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/project"
      responses:
        "200": {$ref: "#/components/responses/Bill"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/spot/charges:
    get:
      operationId: listSpotCharges
      summary: The same, with a line for each stretch at one bid and one price
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/project"
      responses:
        "200": {$ref: "#/components/responses/Bill"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/spy-door:
    get:
      operationId: getSpyDoor
      summary: Where a spy on Tiercel's own machine reports
      description: 403 for a caller who comes through a proxy. 503 until spies can report.
      responses:
        "200":
          description: It holds no secret.
          content: {application/json: {schema: {$ref: "#/components/schemas/SpyDoor"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This file
      responses:
        "200": {description: OpenAPI 3.0., content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200": {description: Prometheus's text format., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /-/healthy:
    get:
      operationId: getHealth
      summary: Whether the process serves
      responses:
        "200": {$ref: "#/components/responses/Fine"}
        default: {$ref: "#/components/responses/Error"}
  /-/ready:
    get:
      operationId: getReadiness
      summary: Whether a fault that happened now would be seen
      responses:
        "200": {$ref: "#/components/responses/Fine"}
        "503":
          description: It would not.
          content:
            application/json:
              schema:
                type: object
                required: [error, waiting_for]
                properties:
                  error: {type: string}
                  waiting_for: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /-/leader:
    get:
      operationId: getLeadership
      summary: Whether this member holds the lease. It answers 503 where it does not
      responses:
        "200": {$ref: "#/components/responses/Fine"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    keystone: {type: apiKey, in: header, name: X-Auth-Token}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 500}}
    cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}

    project: {name: project, in: query, description: "A project's id.", schema: {type: string}}
    from: {name: from, in: query, description: "The period's first second.", schema: {type: string, format: date-time}}
    to: {name: to, in: query, description: The first second after it., schema: {type: string, format: date-time}}
  responses:
    Bill:
      description: All its lines, in one page.
      content: {application/json: {schema: {$ref: "#/components/schemas/BillLineList"}}}
    Repair:
      description: The repair as it now stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/Repair"}}}
    Control:
      description: Whether repairs may now start.
      content: {application/json: {schema: {$ref: "#/components/schemas/Control"}}}
    Silence:
      description: The silence.
      content: {application/json: {schema: {$ref: "#/components/schemas/Silence"}}}
    Fine:
      description: It is so.
      content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
    Error:
      description: >-
        400: a bad query parameter or body. 401: no login. 403: a viewer, or a foreign Host or Origin.
        404: no such route or id. 429: too many failed logins.
        405: another method. 409: the repair's state does not allow it. 413, 414, 431: the request is too large.
        503: the reconciler, Keystone or the trail cannot be reached.
      content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}}

  schemas:
    FindingKind:
      type: string
      enum: [stuck-request, lost-cast, slow-request, failed-layer, orphan, state-mismatch, risky-setting,
             blind-spot, refused-message, stack-fault, spot-fault]
    FindingState: {type: string, enum: [open, resolved]}
    LayerState:
      description: Silence gives only `suspect`. `down` is the word of a kernel or of a power controller.
      type: string
      enum: [up, suspect, down]
    RepairState: {type: string, enum: [proposed, running, verified, skipped, failed, rejected]}
    RepairMode: {type: string, enum: ["off", propose, auto]}
    Time: {type: string, format: date-time, description: "In UTC, with milliseconds, by Tiercel's clock."}

    Subject:
      type: object
      required: [type, id, name]
      properties:
        type:
          type: string
          enum: [server, volume, volume-snapshot, attachment, image, port, floating-ip, allocation, migration,
                 setting, service, guest, host, spy, bus, cloud, stack]
        id: {type: string}
        name: {type: string}

    Evidence:
      type: object
      required: [at, source, text]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        source: {type: string, enum: [notification, cast, receipt, ping, queue, api, spy, peer, fence, tiercel]}
        text: {type: string}

    Finding:
      type: object
      required: [id, kind, state, severity, subject, summary, cause, reason, advice, commands, details,
                 evidence, request_id, operation,
                 step, owner, project_id, affected, caused_by, opened_at, resolved_at, resolution]
      properties:
        id: {type: string}
        kind: {$ref: "#/components/schemas/FindingKind"}
        state: {$ref: "#/components/schemas/FindingState"}
        severity: {type: string, enum: [warning, critical]}
        subject: {$ref: "#/components/schemas/Subject"}
        summary: {type: string}
        cause: {type: string}
        reason:
          description: The cause, as a word for programs.
          type: string
          enum: [owner-down, owner-restarted, owner-exited, owner-fenced, owner-gave-up,
                 never-received, never-sent, overdue, service-down,
                 service-deaf, service-silent, process-exited, process-wedged, guest-exited,
                 host-unreachable, fence-failed, host-fenced, mass-failure, port-orphaned,
                 floating-ip-orphaned, allocation-orphaned, allocation-unbuilt, attachment-orphaned,
                 guest-orphaned, image-abandoned, allocation-misplaced, allocation-missing,
                 migration-unended, attachment-disputed, error-with-guest, active-without-guest,
                 delete-failed, timeout-missing, timeouts-contradict, cannot-see, spy-silent,
                 host-cut-off, spy-dropped-events, command-refused, report-forged,
                 resource-failed, software-failed, stack-drifted, bid-malformed, cap-unapplied, price-unknown,
                 stop-failed]
        advice: {type: string, description: What a person can do about it.}
        commands:
          description: What a person would type to mend it, in order, quoted for a shell.
          type: array
          items: {type: string}
        details:
          description: Ids and states that its repair goes by, such as `image_id`.
          type: object
          additionalProperties: {type: string}
        evidence: {type: array, items: {$ref: "#/components/schemas/Evidence"}}
        request_id: {type: string, nullable: true}
        operation:
          type: string
          nullable: true
          enum: [create, delete, restore, start, stop, reboot, pause, unpause, suspend, resume, rescue, unrescue,
                 shelve, shelve-offload, unshelve, snapshot, backup, rebuild, evacuate, resize,
                 migrate, confirm-resize, revert-resize, live-migrate, attach-interface,
                 detach-interface, create-volume, delete-volume, extend-volume, snapshot-volume,
                 attach-volume, detach-volume, null]
        step: {type: string, nullable: true, description: Where the request stopped.}
        owner: {type: string, nullable: true, description: "The layer that has the request, or should have it."}
        project_id: {type: string, nullable: true}
        affected:
          description: What a failed layer took with it.
          type: array
          items: {$ref: "#/components/schemas/Subject"}
        caused_by: {type: string, nullable: true, description: The finding of the failed layer that caused this one.}
        opened_at: {$ref: "#/components/schemas/Time"}
        resolved_at: {type: string, format: date-time, nullable: true}
        resolution: {type: string, nullable: true, description: How it ended.}

    Repair:
      type: object
      required: [id, finding_id, kind, subject, state, summary, note, calls, created_at, updated_at, approved_at]
      properties:
        id: {type: string}
        finding_id: {type: string}
        kind:
          type: string
          enum: [redeliver, finish-stop, finish-start, finish-reboot, finish-delete, repeat-request,
                 abandon-request, fail-build, delete-build-request, fail-volume,
                 finish-volume-delete, finish-volume-extend, release-attachment, delete-port,
                 release-floating-ip, free-allocation, move-allocation, delete-image, end-guest,
                 match-guest, retry-delete, restart-service, disable-compute, enable-compute,
                 fence-host, evacuate, readmit-host, restore-stack]
        subject: {$ref: "#/components/schemas/Subject"}
        state: {$ref: "#/components/schemas/RepairState"}
        summary: {type: string, description: What it does.}
        note: {type: string, description: "Why it waits, or how it ended."}
        calls: {type: array, items: {$ref: "#/components/schemas/Call"}}
        created_at: {$ref: "#/components/schemas/Time"}
        updated_at: {$ref: "#/components/schemas/Time"}
        approved_at: {type: string, format: date-time, nullable: true}

    Call:
      type: object
      required: [act, request, stage, sent_at, request_id]
      properties:
        act:
          type: string
          enum: [reset-to-active, reset-to-error, stop, pause, suspend, shelve,
                 soft-reboot, hard-reboot, delete, free-allocation, evacuate,
                 disable-compute, enable-compute, force-down, force-down-and-disable,
                 clear-forced-down, redeliver, delete-port, release-floating-ip, move-allocation,
                 delete-image, delete-attachment, reset-volume, fail-snapshot, delete-volume,
                 purge-volume, extend-volume, detach-volume, end-guest, restart,
                 power-off, power-status, restore-stack]
        request: {type: string, description: "The exact call: service, method, path and body."}
        stage:
          description: A call that is `sending` may have been sent, and its outcome is not known.
          type: string
          enum: [planned, sending, done]
        sent_at: {type: string, format: date-time, nullable: true}
        request_id: {type: string, nullable: true, description: What the cloud named the call.}

    Control:
      type: object
      required: [paused, braked_by]
      properties:
        paused: {type: boolean}
        braked_by: {type: string, nullable: true, description: The finding that stopped automatic repairs.}

    Trace:
      type: object
      required: [request_id, operation, subject, state, step, owner, started_at, ended_at, timeline,
                 project_id, spans, stopped]
      properties:
        request_id: {type: string, nullable: true}
        operation:
          type: string
          enum: [create, delete, restore, start, stop, reboot, pause, unpause, suspend, resume, rescue, unrescue,
                 shelve, shelve-offload, unshelve, snapshot, backup, rebuild, evacuate, resize,
                 migrate, confirm-resize, revert-resize, live-migrate, attach-interface,
                 detach-interface, create-volume, delete-volume, extend-volume, snapshot-volume,
                 attach-volume, detach-volume]
        subject: {$ref: "#/components/schemas/Subject"}
        state: {type: string, enum: [running, ended]}
        step: {type: string}
        owner: {type: string, nullable: true}
        started_at: {$ref: "#/components/schemas/Time"}
        ended_at: {type: string, format: date-time, nullable: true}
        timeline: {type: array, items: {$ref: "#/components/schemas/Evidence"}}
        project_id: {type: string, nullable: true}
        spans: {type: array, items: {$ref: "#/components/schemas/Span"}}
        stopped: {$ref: "#/components/schemas/Stop"}

    Span:
      type: object
      required: [service, step, started_at, ended_at]
      properties:
        service: {type: string}
        step: {type: string}
        started_at: {$ref: "#/components/schemas/Time"}
        ended_at: {type: string, format: date-time, nullable: true}

    Stop:
      type: object
      nullable: true
      required: [service, step, at, finding_id]
      properties:
        service: {type: string}
        step: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        finding_id: {type: string}

    Session:
      type: object
      required: [user, role, methods]
      properties:
        user: {type: string, nullable: true}
        role: {type: string, nullable: true, enum: [viewer, operator, null]}
        methods: {type: array, items: {type: string, enum: [token, keystone]}}

    Login:
      description: Either a token of Tiercel's, or a Keystone user and password.
      type: object
      properties:
        token: {type: string}
        user: {type: string}
        domain: {type: string}
        password: {type: string}

    Choices:
      type: object
      required: [approve, reject, warning]
      properties:
        approve: {type: boolean}
        reject: {type: boolean}
        warning: {type: string, nullable: true, description: What cannot be undone.}

    TrailEntry:
      type: object
      required: [id, at, user, method, address, action, target, summary, outcome]
      properties:
        id: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        user: {type: string}
        method: {type: string, enum: [none, token, keystone]}
        address: {type: string}
        action:
          type: string
          enum: [approve, reject, pause, resume, silence, end-silence, stack-up, stack-down, stack-compile, spot-price]
        target: {type: string, nullable: true}
        summary: {type: string}
        outcome: {type: string, enum: [asked, done, refused], description: It stays asked where its end is not known.}

    TrailList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/TrailEntry"}}
        next: {$ref: "#/components/schemas/Cursor"}

    StackSource:
      type: object
      required: [template]
      properties:
        template: {type: string}
        file: {type: string, description: What errors call the template.}
        parameters: {type: object, additionalProperties: {type: string}}
        files: {type: object, additionalProperties: {type: string}}
        consent: {type: array, items: {type: string}, description: The resources whose data may be lost.}

    Compiled:
      type: object
      required: [template]
      properties:
        template: {type: string}

    StackPlan:
      type: object
      required: [stack, changes, notes]
      properties:
        stack: {type: string}
        changes: {type: array, items: {$ref: "#/components/schemas/StackChange"}}
        notes: {type: array, items: {type: string}}

    StackChange:
      type: object
      required: [resource, type, action, why, loses_data, place]
      properties:
        resource: {type: string}
        type: {type: string}
        action: {type: string, enum: [create, update, replace, delete, keep]}
        why: {type: string}
        loses_data: {type: boolean}
        place: {type: string, nullable: true}

    Stack:
      type: object
      required: [id, revision, state, note, by_heat, updated_at, resources, components, outputs]
      properties:
        id: {type: string}
        revision: {type: integer}
        state: {type: string, enum: [building, starting, ready, drifted, failed, deleting, deleted]}
        note: {type: string}
        by_heat: {type: boolean}
        updated_at: {$ref: "#/components/schemas/Time"}
        resources: {type: array, items: {$ref: "#/components/schemas/StackResource"}}
        components: {type: array, items: {$ref: "#/components/schemas/StackComponent"}}
        outputs: {type: object, additionalProperties: {type: string}}

    StackResource:
      type: object
      required: [name, type, state, id, place, note]
      properties:
        name: {type: string}
        type: {type: string}
        state: {type: string, enum: [pending, creating, ready, drifted, failed, deleting]}
        id: {type: string, nullable: true}
        place: {type: string, nullable: true}
        note: {type: string}

    StackComponent:
      type: object
      required: [id, state, note, needs, provides, output]
      properties:
        id: {type: string}
        state: {type: string, enum: [booting, waiting, running, done, failed, blocked]}
        note: {type: string}
        needs: {type: array, items: {$ref: "#/components/schemas/StackNeed"}}
        provides: {type: array, items: {type: string}}
        output: {type: string}

    StackNeed:
      type: object
      required: [value, count, providers, ready]
      properties:
        value: {type: string}
        count: {type: integer}
        providers: {type: array, items: {type: string}}
        ready: {type: array, items: {type: string}}

    StackList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Stack"}}
        next: {$ref: "#/components/schemas/Cursor"}

    Changes:
      type: object
      required: [now, findings, repairs, layers, requests, control]
      properties:
        now: {$ref: "#/components/schemas/Time"}
        findings: {type: string}
        repairs: {type: string}
        layers: {type: string}
        requests: {type: string}
        control: {type: string}

    Project:
      type: object
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: string, nullable: true}

    AffectedProject:
      type: object
      required: [id, name, resources]
      properties:
        id: {type: string}
        name: {type: string, nullable: true}
        resources: {type: integer}

    Incident:
      type: object
      required: [id, severity, cause, effects, effect_count, projects, repairs]
      properties:
        id: {type: string}
        severity: {type: string}
        cause: {$ref: "#/components/schemas/Finding"}
        effects: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        effect_count: {type: integer}
        projects: {type: array, items: {$ref: "#/components/schemas/AffectedProject"}}
        repairs: {type: array, items: {$ref: "#/components/schemas/Repair"}}

    IncidentList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        next: {$ref: "#/components/schemas/Cursor"}

    Host:
      type: object
      required: [host, state, layers, silenced]
      properties:
        host: {type: string}
        state: {$ref: "#/components/schemas/LayerState"}
        layers: {type: string}
        silenced: {type: boolean}

    HostMap:
      type: object
      required: [layers, items, shared, next]
      properties:
        layers: {type: array, items: {type: string}}
        items: {type: array, items: {$ref: "#/components/schemas/Host"}}
        shared: {type: array, items: {$ref: "#/components/schemas/Layer"}}
        next: {$ref: "#/components/schemas/Cursor"}

    Hit:
      type: object
      required: [type, id, name, summary, at]
      properties:
        type: {type: string}
        id: {type: string}
        name: {type: string}
        summary: {type: string}
        at: {$ref: "#/components/schemas/Time"}

    HitList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Hit"}}
        next: {$ref: "#/components/schemas/Cursor"}

    Layer:
      type: object
      required: [id, name, host, state, detail, since]
      properties:
        id: {type: string}
        name: {type: string}
        host: {type: string, nullable: true, description: Null for a service whose workers share a queue.}
        state: {$ref: "#/components/schemas/LayerState"}
        detail: {type: string}
        since: {$ref: "#/components/schemas/Time"}

    Deadline:
      type: object
      required: [operation, step, samples, usual_seconds, deadline_seconds, learned]
      properties:
        operation: {$ref: "#/components/schemas/Trace/properties/operation"}
        step: {type: string, description: The task state.}
        samples: {type: integer}
        usual_seconds: {type: number, nullable: true, description: Null while the samples are too few.}
        deadline_seconds: {type: integer}
        learned: {type: boolean, description: False where the deadline is the configured one.}

    NewSilence:
      type: object
      description: Give one of `for` and `duration`.
      required: [host]
      additionalProperties: false
      properties:
        host: {type: string, maxLength: 255, description: As Nova and the host's spy spell it.}
        layer: {type: string, maxLength: 255, nullable: true, description: A layer's name; none for the whole host.}
        for: {type: string, example: 1h30m, description: From 100ms to 30d.}
        duration: {type: string, description: Another name for `for`.}
        reason: {type: string, maxLength: 200, nullable: true}

    Silence:
      type: object
      required: [id, host, layer, reason, created_at, ends_at]
      properties:
        id: {type: string}
        host: {type: string}
        layer: {type: string, nullable: true, description: Null for the whole host.}
        reason: {type: string}
        created_at: {$ref: "#/components/schemas/Time"}
        ends_at: {$ref: "#/components/schemas/Time"}

    Amount: {type: string, description: An exact decimal., example: "0.081"}
    MaybeAmount: {type: string, nullable: true, description: An exact decimal.}
    SpotPrice:
      type: object
      required: [flavor, price, since, source, tariff]
      properties:
        flavor: {type: string}
        price: {$ref: "#/components/schemas/Amount"}
        since: {type: string, format: date-time, nullable: true, description: "Null while none is set, so that the lowest stands."}
        source: {type: string, enum: [api, file, capacity]}
        tariff:
          type: object
          required: [min_price, max_price, min_cap]
          properties:
            min_price: {$ref: "#/components/schemas/Amount"}
            max_price: {$ref: "#/components/schemas/Amount"}
            min_cap: {type: number, description: In percent.}
    SpotState: {type: string, enum: [full-speed, capped, not-running, bad-bid, ended], description: Only a webhook has `ended`.}
    SpotServer:
      type: object
      required: [id, name, project_id, flavor, vcpus, host, state, bid, stop_price, price, cap, target_cap, note, stop]
      properties:
        id: {type: string}
        name: {type: string}
        project_id: {type: string}
        flavor: {type: string}
        vcpus: {type: integer}
        host: {type: string, nullable: true}
        state: {$ref: "#/components/schemas/SpotState"}
        bid: {$ref: "#/components/schemas/MaybeAmount"}
        stop_price: {$ref: "#/components/schemas/MaybeAmount"}
        price: {$ref: "#/components/schemas/MaybeAmount"}
        cap: {type: number, description: "In percent: the one in force, by the word of the host's spy."}
        target_cap: {type: number, description: The one that its bid and the price call for.}
        note: {type: string, description: "Why the two differ, or what else is amiss."}
        stop:
          type: object
          nullable: true
          description: From when the price reaches its stop price until it is below that again.
          required: [stage, since, stop_price, image_name, image_id, note]
          properties:
            stage: {type: string, enum: [snapshot-asked, snapshotting, snapshotted, stop-asked, stopped, failed]}
            since: {$ref: "#/components/schemas/Time"}
            stop_price: {$ref: "#/components/schemas/Amount"}
            image_name: {type: string}
            image_id: {type: string, nullable: true}
            note: {type: string}
    BillLine:
      type: object
      required: [project_id, server_id, name, flavor, from, to, seconds, outbid_seconds, bid, price, amount]
      properties:
        project_id: {type: string}
        server_id: {type: string}
        name: {type: string}
        flavor: {type: string}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        seconds: {type: integer}
        outbid_seconds: {type: integer, description: Those in which the price was above its bid.}
        bid: {$ref: "#/components/schemas/MaybeAmount"}
        price: {$ref: "#/components/schemas/MaybeAmount"}
        amount: {$ref: "#/components/schemas/Amount"}
    SpyDoor:
      type: object
      required: [bootstrap_servers, prefix, trust_dir]
      properties:
        bootstrap_servers: {type: string}
        prefix: {type: string, description: Begins the name of each topic.}
        trust_dir: {type: string, description: "The folder of keys, which the spy must be able to read."}

    Status:
      type: object
      required: [version, cloud, started_at, ready, waiting_for, leader, node, epoch, members, modes, paused, braked_by,
                 steering_problem, open_findings, layers, hosts, spies, repairs, silences, awaiting_approval]
      properties:
        version: {type: string}
        cloud: {type: string}
        started_at: {$ref: "#/components/schemas/Time"}
        ready: {type: boolean}
        waiting_for: {type: array, items: {type: string}, description: Why it is not ready.}
        leader: {type: boolean, description: Whether this process holds the reconciler's lease.}
        node: {type: string, description: "This process, among the members."}
        epoch: {type: integer, format: int64, nullable: true, description: "Of the lease, whichever member holds it."}
        members: {type: array, items: {$ref: "#/components/schemas/Member"}}
        modes:
          description: By kind of repair.
          type: object
          additionalProperties: {$ref: "#/components/schemas/RepairMode"}
        paused: {type: boolean, nullable: true}
        braked_by: {type: string, nullable: true, description: The finding that stopped automatic repairs.}
        steering_problem:
          description: Why the reconciler could not be asked. `paused`, `braked_by`, `repairs` and `silences` are then null.
          type: string
          nullable: true
        open_findings: {type: object, additionalProperties: {type: integer}, description: Counts by kind.}
        layers: {type: object, additionalProperties: {type: integer}, description: Counts by state.}
        hosts: {type: object, additionalProperties: {type: integer}, description: The layers named `host` by state.}
        spies: {type: object, additionalProperties: {type: integer}, description: The layers named `spy` by state.}
        repairs: {type: object, nullable: true, additionalProperties: {type: integer}, description: Counts by state.}
        silences: {type: integer, nullable: true, description: How many stand.}
        awaiting_approval: {type: integer, nullable: true, description: Proposals that nobody has approved.}

    Member:
      type: object
      required: [node, host, roles, version, started_at, epoch, detecting, waiting_for]
      properties:
        node: {type: string}
        host: {type: string}
        roles: {type: array, items: {type: string, enum: [api, detect, lead]}}
        version: {type: string}
        started_at: {$ref: "#/components/schemas/Time"}
        epoch: {type: integer, format: int64, description: Above 0 for the leader alone.}
        detecting: {type: boolean, description: Whether the detectors run on it just now.}
        waiting_for: {type: array, items: {type: string}, description: What holds up its own part of the work.}

    Cursor: {type: string, nullable: true, description: The `cursor` of the next page; null on the last.}
    FindingList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        next: {$ref: "#/components/schemas/Cursor"}
    RepairList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Repair"}}
        next: {$ref: "#/components/schemas/Cursor"}
    TraceList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Trace"}}
        next: {$ref: "#/components/schemas/Cursor"}
    SilenceList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Silence"}}
        next: {$ref: "#/components/schemas/Cursor"}
    DeadlineList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Deadline"}}
        next: {$ref: "#/components/schemas/Cursor"}
    LayerList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Layer"}}
        next: {$ref: "#/components/schemas/Cursor"}
    SpotPriceList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SpotPrice"}}
        next: {$ref: "#/components/schemas/Cursor"}
    SpotServerList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SpotServer"}}
        next: {$ref: "#/components/schemas/Cursor"}
    BillLineList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/BillLine"}}
        next: {$ref: "#/components/schemas/Cursor"}
