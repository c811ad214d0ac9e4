/* Everything that scripts can reach is described once, in these tables. Argument checks, the
 * reference, editor stubs and reload all read them. Declarations are constant data that outlives
 * the engine. Fill them with designated initialisers: members may be added. */
#pragma once
#include "core/error.h"
#include "reflect/value.h"

typedef struct OrrWorld OrrWorld;
typedef struct OrrScripts OrrScripts;
typedef struct OrrObjectType OrrObjectType;

typedef struct OrrChoice {
    const char *name, *doc;
} OrrChoice;

/* The values of an enum, or of a flag set (at most 32). */
typedef struct OrrEnum {
    const char *name, *doc;
    const OrrChoice *values;
    size_t value_count;
    bool is_flags;
} OrrEnum;

typedef struct OrrLimits {
    double min, max; /* Both allowed. Either may be infinite. */
} OrrLimits;

/* What a field's get and set functions are given. `data` is the component's or object's struct, or
 * a variable's `user`; `entity` is set for components alone. */
typedef struct OrrOwner {
    OrrWorld *world;
    OrrEntity entity;
    void *data;
} OrrOwner;

typedef enum OrrFieldFlags {
    ORR_FIELD_OPTIONAL = 1 << 0,     /* May be left out or nil, which arrives as ORR_TYPE_NONE. */
    ORR_FIELD_NULLABLE = 1 << 1,     /* May be nil, but as a parameter it may not be left out. */
    ORR_FIELD_VARIADIC = 1 << 2,     /* The last parameter, any number of times. */
    ORR_FIELD_READ_ONLY = 1 << 3,    /* Scripts cannot set it. */
    ORR_FIELD_NONZERO = 1 << 4,      /* A vector that must have a direction. */
    ORR_FIELD_UNIFORM = 1 << 5,      /* A vector for which one number stands for all three. */
    ORR_FIELD_ROTATION = 1 << 6,     /* A vector of Euler angles, for which a Quat may be given. */
    ORR_FIELD_MAYBE_STALE = 1 << 7,  /* An entity that is passed on even if it was destroyed. */
    ORR_FIELD_UNBOUNDED = 1 << 8,    /* Numbers that may be anything, even NaN. */
    ORR_FIELD_BINARY = 1 << 9,       /* A string that may hold NUL bytes. */
    ORR_FIELD_NO_FRACTION = 1 << 10, /* A float that may not lie between 0 and 1. */
    ORR_FIELD_DOWNWARD = 1 << 11,    /* With ORR_FIELD_UNIFORM: the number stands for (0, -n, 0). */
} OrrFieldFlags;

/* A named, typed, documented value: a field, a parameter or a result. */
typedef struct OrrField {
    const char *name, *doc;
    OrrType type;
    uint32_t flags;
    const OrrLimits *limits;       /* For numbers. */
    const char *unit;              /* For the docs: "m", "degrees". */
    const OrrEnum *choices;        /* For ORR_TYPE_ENUM and ORR_TYPE_FLAGS. */
    const OrrObjectType *object;   /* For ORR_TYPE_OBJECT and ORR_TYPE_RECORD. */
    const struct OrrField *item;   /* For ORR_TYPE_LIST. */
    const char *signature;         /* For ORR_TYPE_FUNCTION, as in "fun(x: integer): number". */
    const OrrValue *default_value; /* For a parameter, or a record's field. Makes it optional. */
    /* A field is stored in place at `offset`, unless it has `get`. A setter sees checked values. */
    size_t offset;
    void (*get)(OrrOwner owner, OrrValue *out);
    bool (*set)(OrrOwner owner, const OrrValue *value, OrrError *err);
    /* For a vector: it is sent over a network to the nearest multiple of this. 0: exactly. */
    double step;
    /* Set only by the engine: the field is stored in this auxiliary component of its component. */
    const struct OrrComponentType *auxiliary;
    const struct OrrAssetKind *asset_kind; /* For a feature's field of ORR_TYPE_ASSET. */
} OrrField;

enum { ORR_MAX_PARAMS = 8, ORR_MAX_RESULTS = 3 };

/* One call from a script into C. */
typedef struct OrrCall {
    OrrWorld *world;
    OrrScripts *scripts; /* The engine's own bindings reach the rest through this. */
    void *user;          /* The `user` of the module that declared the function. */
    size_t arg_count;    /* More or fewer than the parameters only if the last is variadic. */
    /* They start zeroed, with their declared types. Set a type to ORR_TYPE_NONE to return nil. */
    OrrValue *results;
} OrrCall;

typedef struct OrrFunction {
    const char *name, *doc;
    const char *example; /* Lua that runs as a scene script. */
    const char *see;     /* Related names, separated by spaces. */
    /* Gets checked arguments, and no Lua state: a Lua error is a longjmp, which would skip C's
     * clean-up, so only the bridge raises, after this has returned false. */
    bool (*call)(OrrCall *call, const OrrValue *args, OrrError *err);
    OrrField params[ORR_MAX_PARAMS];   /* Up to the first with no type. */
    OrrField results[ORR_MAX_RESULTS]; /* Likewise. */
    /* Another form under the same name. The first whose parameters fit the arguments is called. */
    const struct OrrFunction *overload;
} OrrFunction;

/* A function that a script may define, for the engine to call. */
typedef struct OrrCallback {
    const char *name, *doc, *example, *see;
    OrrField params[ORR_MAX_PARAMS]; /* In an entity script, `self` comes before these. */
    bool self_is_first;              /* Or, with this, in place of the first. Not for hosts. */
} OrrCallback;

/* A type with fields and methods. Scripts hold an object's struct by value, inside the simulation,
 * so it must be plain data, aligned to at most 8: it is copied and rewound byte for byte. */
struct OrrObjectType {
    const char *name, *doc, *example, *see;
    /* Its struct starts with the parent's. It has the parent's fields and methods too, and is
     * accepted wherever the parent is. A record has no parent. */
    const OrrObjectType *parent;
    size_t size; /* 0 for a record, which is a plain table. */
    const OrrField *fields;
    size_t field_count;
    /* Each takes the object first. One named as a Lua operator (`__add`) defines that operator. */
    const OrrFunction *const *methods;
    size_t method_count;
    OrrType builtin; /* Set only by the engine, for types with an OrrType of their own. */
};

typedef struct OrrComponentType {
    const char *name, *doc, *example, *see;
    size_t size; /* Of its struct: plain data, aligned to at most 16. */
    const void *defaults;
    const OrrField *fields;
    size_t field_count;
    bool is_settings; /* The scene has one, which scripts reach as a global. */

    /* The rest are not for hosts: only the engine and its features set them. */
    bool is_required; /* Every entity has it. Its fields are all behind get and set functions. */
    /* An auxiliary component keeps rare values for its `primary`, so that most entities need no
     * room for them. Scripts never see it, and to lack it is to have its defaults. */
    const struct OrrComponentType *primary;
    size_t auxiliary_field_count; /* So many fields, the last ones, are stored in auxiliary
                                     components. */
    /* For an auxiliary component that a reload cannot merge field by field. */
    void (*merge)(const void *old, const void *edited, void *running);
    /* Its entity is the engine's own: scripts neither count it nor list it, and ClearScene leaves
     * it. */
    bool hides_entity;
    const struct OrrEditorHints *editor_hints;
    const struct OrrPredictor *const *predictors; /* For the network. It ends with NULL. */
} OrrComponentType;

/* A global that reads and writes C. Stored in place, it is at `field.offset` in the module's
 * `user`. */
typedef struct OrrVariable {
    OrrField field;
    const char *example, *see;
} OrrVariable;

typedef struct OrrConstant {
    const char *name, *doc, *example, *see;
    OrrValue value; /* With its `type` set. */
} OrrConstant;

/* Declarations on one subject, which is their group in the reference. Each list ends with NULL, or
 * is NULL. Enums and flag sets are found through the fields that use them. */
typedef struct OrrModule {
    const char *group, *doc;
    const OrrFunction *const *functions;
    const OrrCallback *const *callbacks;
    const OrrObjectType *const *types;
    const OrrComponentType *const *components;
    const OrrVariable *const *variables;
    const OrrConstant *const *constants;
    void *user;
} OrrModule;
