"""Words that carry no data: those of assertion libraries, of common exceptions and of HTTP."""

_MESSAGE_WORDS = """
a about actual actually after against all already also an and another any anything are argument arguments
array as assert asserted assertion assertions at be because been before being between big blank body boolean
both bound bounds but by call called can cannot cast caused char character characters charset check class code
collection column compared comparing comparison condition constructor contain contained containing contains
content convert could count creator date decimal declared defined depends deserialization deserialize did
differ difference differences different differs do document does doesn double duplicate during each either
element elements empty end entries entry enum equal equals error errors every exactly exception exist exists
expect expectation expectations expected expecting extra fail failed failure failures false field fields find
first float following for format found from fulfilled get given got greater had has hasn have header headers
ignoring illegal in index input instance instead int integer interrupted into invalid invocation invocations
invoke invoked is isn it item items iterable its json key keys known lambda last least length less line list
loader local long map mapping match matched matcher matches matching may message method milliseconds minutes
mismatch mismatched missing module more most multiple must name named no node non none nor not nothing null
number object of on once one only optional or order other out parameter parse path pattern position present
primitive properties property range real reason received recursively reference regex regular request required
response result results return returned same satisfy schema seconds server set should shouldn size some
something source start starting starts status string such supported than that the their them then there these
this through thrown time timed timeout times to token too true type types unable unexpected unknown unnamed
unrecognized until up using valid value values verify waiting wanted was wasn were when where which while
with within without would wrong xml yet zero
"""
_HTTP_WORDS = """
api application delete hal head html http https iso localhost options patch plain post problem put text
utf vnd
"""

_LOCATION_WORDS = """
antigen app attempt attempts base best bootstrap build file generated id java jdbc log main mem port resources
src target tcp test tmp txt
"""

_RESOURCE_NOUNS = """
account action activity actuator address admin alert album analytics app approve archive article asset
attachment audit auth author authorize avatar balance basket batch bill billing blog board book booking branch
bulk callback campaign cancel cart catalog categories category channel chat checkout city client comment
commit companies company config confirm contact country coupon course create current customer dashboard data
department deployment detail device discount download draft email employee event export favorite feed folder
follow graphql group health history image import info inventory invitation invite invoice issue job label
latest like link location login logout mail me media member metadata metric note notification oauth offer
organization owner page password payment people permission person pet photo ping plan policies policy
portfolio price product profile project public query question queue quote rate refresh refund register release
report repo repository reservation reset resource rest review role room rpc rule run schedule search service
session setting shipment shop signin signup stat stock store submit subscription summary sync tag task team
template tenant thing ticket todo topic trade transaction transfer update upload user vendor version video
webhook workflow workspace
"""

RESOURCE_NOUNS = frozenset(_RESOURCE_NOUNS.split())
COMMON_WORDS = frozenset(f"{_MESSAGE_WORDS} {_HTTP_WORDS} {_LOCATION_WORDS}".split())
